select f.area, count(*) as events, avg(e.milliseconds) as mean
from account a join event e on e.account_id = a.id join feature f on f.id = e.feature_id
where a.tier = 'enterprise' and a.seats > 100 and a.country_id <= 3
group by f.area order by f.area;
