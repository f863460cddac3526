-- Inserts, an index, a join and a grouping.
CREATE TABLE customers(id INT PRIMARY KEY, name VARCHAR(20), region INT);
CREATE TABLE orders(id INT PRIMARY KEY, customer INT, amount DECIMAL(10, 2));
INSERT INTO customers SELECT x, 'c' || x, MOD(x, 7) FROM SYSTEM_RANGE(1, 2000);
INSERT INTO orders SELECT x, MOD(x * 31, 2000) + 1, MOD(x * 17, 1000) / 4.0 FROM SYSTEM_RANGE(1, 15000);
CREATE INDEX by_customer ON orders(customer);
UPDATE orders SET amount = amount * 2 WHERE MOD(id, 5) = 0;
SELECT region, COUNT(*), SUM(amount) FROM orders JOIN customers ON customer = customers.id GROUP BY region ORDER BY region;
