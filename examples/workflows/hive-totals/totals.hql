CREATE TABLE IF NOT EXISTS region_totals (region STRING, orders BIGINT, amount DECIMAL(19,2)) STORED AS ORC;

INSERT OVERWRITE TABLE region_totals
SELECT region, count(*), sum(amount) FROM ${source} GROUP BY region;
