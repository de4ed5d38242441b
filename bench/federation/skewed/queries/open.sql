select t.id, t.subject, a.name, count(*) as failures
from ticket t join account a on a.id = t.account_id join event e on e.account_id = t.account_id and e.feature_id = t.feature_id
where t.open and t.opened >= date '2025-08-20' and e.failed
group by t.id, t.subject, a.name order by failures desc, t.id limit 50;
