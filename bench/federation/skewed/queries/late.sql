select a.name, sum(i.total) as owed
from invoice i join account a on a.id = i.account_id
where not i.paid and i.issued >= date '2025-08-01' and a.id in (select account_id from ticket where open and priority = 'urgent')
group by a.name order by owed desc limit 20;
