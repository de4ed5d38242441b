select c.region, a.tier, count(*) as tickets
from ticket t join account a on a.id = t.account_id join country c on c.id = a.country_id join feature f on f.id = t.feature_id
where f.area = 'core'
group by c.region, a.tier order by c.region, a.tier;
