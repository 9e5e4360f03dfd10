CREATE TABLE orders (id serial PRIMARY KEY, item text);
CREATE TABLE visits (id serial PRIMARY KEY, seen timestamp(3) NOT NULL);
CREATE TABLE customers (id serial PRIMARY KEY, name text, changed timestamptz(3) NOT NULL DEFAULT now());
CREATE TABLE parcels (id serial PRIMARY KEY, shipped timestamp(3));
CREATE TABLE events (id serial PRIMARY KEY, kind text);
CREATE TABLE sales (id serial PRIMARY KEY, day date NOT NULL);

-- The workflows write to these. They have no keys, so that a row which is loaded twice shows.
CREATE TABLE order_archive (id int, item text);
CREATE TABLE order_report (id int, item text, CONSTRAINT small CHECK (id < 3));
CREATE TABLE sales_report (id int, day date);

-- Order 4 is left out, for the test to add as a late row.
INSERT INTO orders VALUES (1, 'ladle'), (2, 'pot, large'), (3, 'null'), (5, NULL), (6, 'crème');
SELECT setval('orders_id_seq', 6);
INSERT INTO visits (seen) VALUES ('2024-01-01 08:00'), ('2024-01-01 09:00:00.125'), ('2024-01-01 09:00:00.125');
INSERT INTO customers (name) VALUES ('first'), ('second'), ('third');
INSERT INTO parcels (shipped) VALUES ('2024-01-01 08:00'), (NULL), (NULL), ('2024-01-01 09:00');
INSERT INTO events (kind) SELECT 'early' FROM generate_series(1, 4);
INSERT INTO sales (day) SELECT date '2024-01-01' + n % 5 FROM generate_series(1, 20) n;
