-- Keys that seal values, each sealed in turn by the master key, which is never stored here.
CREATE TABLE data_key (
    id INT PRIMARY KEY,
    wrapped BYTEA NOT NULL
);

CREATE TABLE counter (
    name VARCHAR PRIMARY KEY,
    last_value BIGINT NOT NULL
);
INSERT INTO counter VALUES ('run', 0), ('doorbell', 0);

-- The last sign of life of each process that owns runs. A store in a file keeps these, and its doorbell, beside the file.
CREATE TABLE heartbeat (
    owner VARCHAR PRIMARY KEY,
    seen TIMESTAMP(3) WITH TIME ZONE NOT NULL
);

-- Workflows, coordinators and bundles. Parents, attempts and instances have no foreign keys, so RunPurge deletes them
-- itself. H2 would give each key an index of its own, and prefer that to the indexes that spare it reading a whole history.
CREATE TABLE run (
    id VARCHAR PRIMARY KEY,
    number BIGINT NOT NULL,
    kind VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    user_name VARCHAR NOT NULL,
    parent_id VARCHAR,
    status VARCHAR NOT NULL,
    reruns INT DEFAULT 0 NOT NULL,
    revision INT DEFAULT 0 NOT NULL,
    kill_requested BOOLEAN DEFAULT FALSE NOT NULL,
    owner VARCHAR,
    started TIMESTAMP(3) WITH TIME ZONE NOT NULL,
    ended TIMESTAMP(3) WITH TIME ZONE,
    error VARCHAR
);
CREATE UNIQUE INDEX run_newest ON run (number DESC);
-- These two hold every column that a search tests, so that it reads only the rows that it returns.
CREATE INDEX run_search ON run (kind, number DESC, status, name, started, user_name);
CREATE INDEX run_by_status ON run (status, ended DESC, kind, parent_id, number);
CREATE INDEX run_children ON run (parent_id, ended);

-- Apart from run, whose rows change often and are listed.
CREATE TABLE run_definition (
    run_id VARCHAR PRIMARY KEY REFERENCES run (id) ON DELETE CASCADE,
    sealed BYTEA NOT NULL
);

-- Every attempt at a workflow's node. The ones not superseded by a retry or rerun are the workflow's state.
CREATE TABLE attempt (
    run_id VARCHAR NOT NULL,
    position INT NOT NULL,
    node VARCHAR NOT NULL,
    type VARCHAR NOT NULL,
    number INT NOT NULL,
    retries INT NOT NULL,
    status VARCHAR NOT NULL,
    superseded BOOLEAN NOT NULL,
    started TIMESTAMP(3) WITH TIME ZONE NOT NULL,
    ended TIMESTAMP(3) WITH TIME ZONE,
    external_id VARCHAR,
    transition VARCHAR,
    retry_at TIMESTAMP(3) WITH TIME ZONE,
    error_code VARCHAR,
    error_message VARCHAR,
    result BYTEA,
    PRIMARY KEY (run_id, position)
);

CREATE TABLE sla_miss (
    run_id VARCHAR NOT NULL REFERENCES run (id) ON DELETE CASCADE,
    subject VARCHAR NOT NULL,
    event VARCHAR NOT NULL,
    due TIMESTAMP(3) WITH TIME ZONE NOT NULL,
    PRIMARY KEY (run_id, subject, event)
);

-- The runs that an operator has changed, for their drivers to read again.
CREATE TABLE notice (
    number BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id VARCHAR NOT NULL UNIQUE REFERENCES run (id) ON DELETE CASCADE
);
