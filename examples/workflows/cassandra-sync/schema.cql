CREATE TABLE customers (
  id int PRIMARY KEY,
  name text,
  credit decimal,
  joined timestamp,
  phones map<text, text>
);
