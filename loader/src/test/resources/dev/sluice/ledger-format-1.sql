-- A dump of what the release with ledger format 1 left: the load "begun" of the ids 1 to 10, stopped
-- after 6, and the finished load "done" of 11 and 12.
CREATE SCHEMA sluice_state;
CREATE TABLE public.t (
    id integer,
    CONSTRAINT small CHECK ((id <> 8))
);
CREATE TABLE sluice_state.ledger (
    load text NOT NULL,
    entry bigint NOT NULL,
    format integer NOT NULL,
    kind text NOT NULL,
    run text NOT NULL,
    target text NOT NULL,
    inputs text[] NOT NULL,
    storage bigint[] NOT NULL,
    spans bigint[] NOT NULL,
    counts bigint[] NOT NULL,
    rejects text[] NOT NULL,
    written timestamp with time zone DEFAULT now() NOT NULL
);
CREATE UNLOGGED TABLE sluice_state.unlogged_ledger (
    load text NOT NULL,
    entry bigint NOT NULL,
    format integer NOT NULL,
    kind text NOT NULL,
    run text NOT NULL,
    target text NOT NULL,
    inputs text[] NOT NULL,
    storage bigint[] NOT NULL,
    spans bigint[] NOT NULL,
    counts bigint[] NOT NULL,
    rejects text[] NOT NULL,
    written timestamp with time zone DEFAULT now() NOT NULL
);
INSERT INTO public.t VALUES
    (1),
    (2),
    (3),
    (4),
    (5),
    (6),
    (11),
    (12);
INSERT INTO sluice_state.ledger VALUES
    ('53799b0e-c5ea-3c1a-983d-f826f1435665', 0, 1, 'batch', 'ed5f4bf2-45dc-4837-959f-4edc00653084', '"public"."t"', '{}', '{55205,55205}', '{}', '{0,0,0,0,0,0,0}', '{}', '2027-01-10 07:25:25.490097+00'),
    ('53799b0e-c5ea-3c1a-983d-f826f1435665', 1, 1, 'batch', 'ed5f4bf2-45dc-4837-959f-4edc00653084', '"public"."t"', '{}', '{55205,55205}', '{0,0,6,3,3,2459253748}', '{3,0,0,0,0,0,0}', '{}', '2027-01-10 07:25:26.035234+00'),
    ('53799b0e-c5ea-3c1a-983d-f826f1435665', 2, 1, 'batch', 'ed5f4bf2-45dc-4837-959f-4edc00653084', '"public"."t"', '{}', '{55205,55205}', '{0,6,6,3,3,2339907323}', '{3,0,0,0,0,0,0}', '{}', '2027-01-10 07:25:26.31477+00'),
    ('dd3b30cb-ddef-3f45-b9eb-3ef1acc01f05', 0, 1, 'share', 'f0a73643-26e8-4574-8404-4fcf0de6f796', '"public"."t"', '{}', '{55205,55205}', '{0,0,6,2,2,326464026}', '{2,0,0,0,0,0,0}', '{}', '2027-01-10 07:25:28.990506+00'),
    ('dd3b30cb-ddef-3f45-b9eb-3ef1acc01f05', 1, 1, 'finished', 'f0a73643-26e8-4574-8404-4fcf0de6f796', '"public"."t"', '{}', '{55205,55205}', '{}', '{0,0,0,0,0,0,0}', '{}', '2027-01-10 07:25:30.37755+00');
ALTER TABLE ONLY sluice_state.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (load, entry);
ALTER TABLE ONLY sluice_state.unlogged_ledger
    ADD CONSTRAINT unlogged_ledger_pkey PRIMARY KEY (load, entry);
