CREATE TABLE customers (
  customer_id INT AUTO_INCREMENT PRIMARY KEY,
  name VARCHAR(80) NOT NULL,
  credit DECIMAL(9, 2),
  joined DATETIME(3),
  home_phone VARCHAR(20),
  work_phone VARCHAR(20)
) CHARACTER SET utf8mb4;

CREATE TABLE customer_report LIKE customers;

INSERT INTO customers (name, credit, joined, home_phone, work_phone) VALUES
  ('Töpfe & Pfannen', 1200.50, '2024-02-29 13:14:15.250', NULL, '555-0100'),
  ('The Cook''s Corner', NULL, '2024-03-31 02:30:00', '555-0101', '555-0102'),
  ('Lids, Ladles and More', 0.00, NULL, NULL, NULL);
