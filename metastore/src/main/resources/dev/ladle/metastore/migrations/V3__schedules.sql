-- Every attempt at a coordinator's instance. A rerun adds a row and supersedes the one before.
CREATE TABLE instance (
    run_id VARCHAR NOT NULL,
    number INT NOT NULL,
    attempt INT NOT NULL,
    superseded BOOLEAN DEFAULT FALSE NOT NULL,
    nominal_time TIMESTAMP(3) WITH TIME ZONE NOT NULL,
    actual_time TIMESTAMP(3) WITH TIME ZONE NOT NULL,
    created TIMESTAMP(3) WITH TIME ZONE NOT NULL,
    status VARCHAR NOT NULL,
    workflow_id VARCHAR,
    started TIMESTAMP(3) WITH TIME ZONE,
    ended TIMESTAMP(3) WITH TIME ZONE,
    message VARCHAR,
    details BYTEA,
    PRIMARY KEY (run_id, number, attempt),
    CONSTRAINT each_nominal_time_once UNIQUE (run_id, nominal_time, attempt)
);
CREATE INDEX instance_by_status ON instance (run_id, status, number, superseded);
CREATE INDEX instance_by_end ON instance (status, ended, superseded, started, run_id);
CREATE INDEX instance_by_workflow ON instance (workflow_id, run_id);
