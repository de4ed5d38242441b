select a.tier, sum(spent.total) / sum(used.events) as per_event
from account a
join (select account_id, sum(total) as total from invoice where issued >= date '2025-01-01' group by account_id) spent on spent.account_id = a.id
join (select account_id, count(*) as events from event group by account_id) used on used.account_id = a.id
group by a.tier order by a.tier;
