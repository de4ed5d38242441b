select f.name, count(*) as failures, count(distinct e.account_id) as accounts
from event e join feature f on f.id = e.feature_id join account a on a.id = e.account_id
where e.failed and f.area = 'labs' and a.tier <> 'free'
group by f.name order by failures desc, f.name limit 20;
