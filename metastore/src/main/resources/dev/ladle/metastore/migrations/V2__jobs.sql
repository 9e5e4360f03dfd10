-- Saved jobs, secrets, cursors, commits and leases, as JobStorage keeps them. The content is versioned JSON.
CREATE TABLE job_entry (
    shelf VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    content VARCHAR NOT NULL,
    PRIMARY KEY (shelf, name)
);
