CREATE TABLE item(id INT PRIMARY KEY, name VARCHAR(20), price DECIMAL(8, 2));
INSERT INTO item SELECT x, 'item ' || MOD(x, 7), x * 1.25 FROM SYSTEM_RANGE(1, 500);
CREATE INDEX by_name ON item(name);
UPDATE item SET price = price * 2 WHERE name = 'item 3';
SELECT name, COUNT(*), SUM(price) FROM item GROUP BY name ORDER BY name;
SELECT a.id, RANK() OVER (ORDER BY a.price DESC) FROM item a JOIN item b ON a.id = b.id * 100 ORDER BY 1;
CHECKPOINT;
