select c.region, count(*) as silent
from account a join country c on c.id = a.country_id
where a.tier = 'team' and not exists (select 1 from event e where e.account_id = a.id and e.day >= date '2025-10-01')
group by c.region order by c.region;
