// Package workload plans several queries together, so that work they have in common is done once.
//
//	queries ─▶ regions ─▶ patterns ─▶ candidates ─▶ plans ─▶ choice ─▶ setup and SQL
//
// Vocabulary:
//
//   - A region is a tree of filters and of inner, left, semi and anti joins, seen
//     as a list of leaves and a list of conditions. A leaf is a table, or any other operator.
//   - A shape is a number that two trees share only if they give the same rows,
//     whatever their aliases and the order of their tables and conditions.
//   - A pattern is some leaves with the equalities that join them. A use is one
//     place where a query has it, with that query's own filters.
//   - A candidate is a temporary table that could serve some uses of a pattern. It
//     holds the join's rows that any of them wants, or those rows grouped.
//   - A query's plans are its own best one, and those that read candidates.
//     The choice picks one for each query, and pays for each candidate once.
//
// For example, these two share "orders join customer", filtered by the OR of the
// two years and grouped by country, status and year:
//
//	select c.country, sum(o.total) from orders o join customer c on c.id = o.customer_id where o.year = 2024 group by 1
//	select status, count(*) from customer, orders where year = 2025 and customer_id = customer.id group by 1
//
// A candidate computes nothing that could raise an error on the rows of another query:
// with "where qty <> 0 and total / qty > 9", the division stays in the query, behind its guard.
package workload
