select a.name, count(*) as events
from account a join event e on e.account_id = a.id
where e.day >= date '2025-09-01'
group by a.name order by events desc, a.name limit 10;
