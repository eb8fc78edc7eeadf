SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE TYPE public.river_job_state AS ENUM (
    'available',
    'cancelled',
    'completed',
    'discarded',
    'pending',
    'retryable',
    'running',
    'scheduled'
);
CREATE FUNCTION public.river_job_state_in_bitmask(bitmask bit, state public.river_job_state) RETURNS boolean
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT CASE state
        WHEN 'available' THEN get_bit(bitmask, 7)
        WHEN 'cancelled' THEN get_bit(bitmask, 6)
        WHEN 'completed' THEN get_bit(bitmask, 5)
        WHEN 'discarded' THEN get_bit(bitmask, 4)
        WHEN 'pending'   THEN get_bit(bitmask, 3)
        WHEN 'retryable' THEN get_bit(bitmask, 2)
        WHEN 'running'   THEN get_bit(bitmask, 1)
        WHEN 'scheduled' THEN get_bit(bitmask, 0)
        ELSE 0
    END = 1;
$$;
CREATE FUNCTION public.session_added() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  INSERT INTO search_rows (id) VALUES (new.id);
  RETURN NULL;
END $$;
CREATE FUNCTION public.text_changed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
  UPDATE search_rows SET stale = stale + 1 WHERE id = new.session_id;
  RETURN NULL;
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.events (
    session_id text NOT NULL,
    seq bigint NOT NULL,
    event text NOT NULL
);
CREATE TABLE public.holds (
    name text NOT NULL,
    hold text NOT NULL
);
CREATE TABLE public.leases (
    id text NOT NULL COLLATE pg_catalog."C",
    lease text NOT NULL
);
CREATE TABLE public.notices (
    session_id text NOT NULL,
    seq bigint NOT NULL,
    channel text NOT NULL,
    attempts integer NOT NULL,
    due bigint NOT NULL
);
CREATE TABLE public.river_job (
    id bigint NOT NULL,
    state public.river_job_state DEFAULT 'available'::public.river_job_state NOT NULL,
    attempt smallint DEFAULT 0 NOT NULL,
    max_attempts smallint DEFAULT 25 NOT NULL,
    attempted_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finalized_at timestamp with time zone,
    scheduled_at timestamp with time zone DEFAULT now() NOT NULL,
    priority smallint DEFAULT 1 NOT NULL,
    args jsonb NOT NULL,
    attempted_by text[],
    errors jsonb[],
    kind text NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    queue text DEFAULT 'default'::text NOT NULL,
    tags character varying(255)[] DEFAULT '{}'::character varying[] NOT NULL,
    unique_key bytea,
    unique_states bit(8),
    CONSTRAINT finalized_or_finalized_at_null CHECK ((((finalized_at IS NULL) AND (state <> ALL (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))) OR ((finalized_at IS NOT NULL) AND (state = ANY (ARRAY['cancelled'::public.river_job_state, 'completed'::public.river_job_state, 'discarded'::public.river_job_state]))))),
    CONSTRAINT kind_length CHECK (((char_length(kind) > 0) AND (char_length(kind) < 128))),
    CONSTRAINT max_attempts_is_positive CHECK ((max_attempts > 0)),
    CONSTRAINT priority_in_range CHECK (((priority >= 1) AND (priority <= 4))),
    CONSTRAINT queue_length CHECK (((char_length(queue) > 0) AND (char_length(queue) < 128)))
);
CREATE SEQUENCE public.river_job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_job_id_seq OWNED BY public.river_job.id;
CREATE UNLOGGED TABLE public.river_leader (
    elected_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    leader_id text NOT NULL,
    name text DEFAULT 'default'::text NOT NULL,
    CONSTRAINT leader_id_length CHECK (((char_length(leader_id) > 0) AND (char_length(leader_id) < 128))),
    CONSTRAINT name_length CHECK ((name = 'default'::text))
);
CREATE TABLE public.river_migration (
    line text NOT NULL,
    version bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT line_length CHECK (((char_length(line) > 0) AND (char_length(line) < 128))),
    CONSTRAINT version_gte_1 CHECK ((version >= 1))
);
CREATE TABLE public.river_notification (
    id bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    payload text NOT NULL,
    topic text NOT NULL,
    CONSTRAINT topic_length CHECK (((length(topic) > 0) AND (length(topic) < 128)))
);
CREATE SEQUENCE public.river_notification_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.river_notification_id_seq OWNED BY public.river_notification.id;
CREATE TABLE public.river_queue (
    name text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    paused_at timestamp with time zone,
    updated_at timestamp with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.search_index (
    rowid bigint NOT NULL,
    grams tsvector NOT NULL
);
CREATE TABLE public.search_rows (
    n bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    stale bigint DEFAULT 1 NOT NULL
);
ALTER TABLE public.search_rows ALTER COLUMN n ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.search_rows_n_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.sessions (
    id text NOT NULL COLLATE pg_catalog."C",
    vendor text NOT NULL,
    state text NOT NULL,
    label text NOT NULL,
    idem_key text,
    record text NOT NULL
);
CREATE TABLE public.texts (
    session_id text NOT NULL,
    name text NOT NULL,
    body bytea NOT NULL
);
CREATE TABLE public.webai_format (
    id integer NOT NULL,
    version_id bigint NOT NULL,
    is_applied boolean NOT NULL,
    tstamp timestamp without time zone DEFAULT now() NOT NULL
);
ALTER TABLE public.webai_format ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.webai_format_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
ALTER TABLE ONLY public.river_job ALTER COLUMN id SET DEFAULT nextval('public.river_job_id_seq'::regclass);
ALTER TABLE ONLY public.river_notification ALTER COLUMN id SET DEFAULT nextval('public.river_notification_id_seq'::regclass);
INSERT INTO public.events VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 1, '{"seq":1,"at":"2026-12-30T06:11:24.066123805Z","sessionId":"01MB2S68S2WRXEV18BHTV3VRCG","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 2, '{"seq":2,"at":"2026-12-30T06:11:29.927488866Z","sessionId":"01MB2S68S2WRXEV18BHTV3VRCG","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 3, '{"seq":3,"at":"2026-12-30T06:11:30.396589763Z","sessionId":"01MB2S68S2WRXEV18BHTV3VRCG","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 4, '{"seq":4,"at":"2026-12-30T06:11:30.581352128Z","sessionId":"01MB2S68S2WRXEV18BHTV3VRCG","event":"saving","detail":""}');
INSERT INTO public.events VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 5, '{"seq":5,"at":"2026-12-30T06:11:30.904296431Z","sessionId":"01MB2S68S2WRXEV18BHTV3VRCG","event":"complete","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 1, '{"seq":1,"at":"2026-12-30T06:11:31.137963706Z","sessionId":"01MB2S6FP1Z86GHXNEW57SJ670","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 2, '{"seq":2,"at":"2026-12-30T06:11:31.388050155Z","sessionId":"01MB2S6FP1Z86GHXNEW57SJ670","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 3, '{"seq":3,"at":"2026-12-30T06:11:31.448061453Z","sessionId":"01MB2S6FP1Z86GHXNEW57SJ670","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 4, '{"seq":4,"at":"2026-12-30T06:11:31.555527536Z","sessionId":"01MB2S6FP1Z86GHXNEW57SJ670","event":"saving","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 5, '{"seq":5,"at":"2026-12-30T06:11:31.598950435Z","sessionId":"01MB2S6FP1Z86GHXNEW57SJ670","event":"complete","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 1, '{"seq":1,"at":"2026-12-30T06:11:31.737617089Z","sessionId":"01MB2S6G8SV7ABK48CJHQ0N6NF","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 2, '{"seq":2,"at":"2026-12-30T06:11:34.967603002Z","sessionId":"01MB2S6G8SV7ABK48CJHQ0N6NF","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 3, '{"seq":3,"at":"2026-12-30T06:11:35.298270701Z","sessionId":"01MB2S6G8SV7ABK48CJHQ0N6NF","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 4, '{"seq":4,"at":"2026-12-30T06:11:35.451250396Z","sessionId":"01MB2S6G8SV7ABK48CJHQ0N6NF","event":"saving","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 5, '{"seq":5,"at":"2026-12-30T06:11:35.5448692Z","sessionId":"01MB2S6G8SV7ABK48CJHQ0N6NF","event":"complete","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 1, '{"seq":1,"at":"2026-12-30T06:11:35.705344456Z","sessionId":"01MB2S6M4SHR6XAR155Y9JF6ZC","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 2, '{"seq":2,"at":"2026-12-30T06:11:37.407598351Z","sessionId":"01MB2S6M4SHR6XAR155Y9JF6ZC","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 3, '{"seq":3,"at":"2026-12-30T06:11:37.970972196Z","sessionId":"01MB2S6M4SHR6XAR155Y9JF6ZC","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 4, '{"seq":4,"at":"2026-12-30T06:11:40.709218257Z","sessionId":"01MB2S6M4SHR6XAR155Y9JF6ZC","event":"failed","detail":"provider.site-error: ChatGPT failed to answer. Something went wrong."}');
INSERT INTO public.events VALUES ('01MB2S6SVM3QXB3X0N161VNQG7', 1, '{"seq":1,"at":"2026-12-30T06:11:41.556114376Z","sessionId":"01MB2S6SVM3QXB3X0N161VNQG7","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6X3SVQN29H2NDQ2B33VJ', 1, '{"seq":1,"at":"2026-12-30T06:11:44.889918173Z","sessionId":"01MB2S6X3SVQN29H2NDQ2B33VJ","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6X3SVQN29H2NDQ2B33VJ', 2, '{"seq":2,"at":"2026-12-30T06:11:48.022887872Z","sessionId":"01MB2S6X3SVQN29H2NDQ2B33VJ","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S6X3SVQN29H2NDQ2B33VJ', 3, '{"seq":3,"at":"2026-12-30T06:11:49.279316748Z","sessionId":"01MB2S6X3SVQN29H2NDQ2B33VJ","event":"sent","detail":""}');
INSERT INTO public.holds VALUES ('turn/6ef81b372b271b533007726f26a5a822e0164eecbeb7f744097e9b3892798ef2', '{"reason":"01MB2S6FP1Z86GHXNEW57SJ670"}');
INSERT INTO public.leases VALUES ('01MB2S6GE5BYCZNC565KKBRS7A', '{"id":"01MB2S6GE5BYCZNC565KKBRS7A","browser":"kept@127.0.0.1:39495","targetId":"F284F0420FEFB1CFBCE93FC9A57EE53B","sessionId":"01MB2S6G8SV7ABK48CJHQ0N6NF","vendor":"claude","state":"pooled","since":"2026-12-30T06:11:35.5448692Z"}');
INSERT INTO public.leases VALUES ('01MB2S69DB2P5VY1Z553WPE86C', '{"id":"01MB2S69DB2P5VY1Z553WPE86C","browser":"kept@127.0.0.1:39495","targetId":"AB3644F96F4CA57BFBE43BA6F1F4DC5F","sessionId":"01MB2S6M4SHR6XAR155Y9JF6ZC","vendor":"chatgpt","state":"released","since":"2026-12-30T06:11:40.709218257Z","showed":"https://chatgpt.com/c/effee40a-c6f2-4d31-8a68-22bfc3d9ff28","from":"01MB2S6FP1Z86GHXNEW57SJ670"}');
INSERT INTO public.leases VALUES ('01MB2S6T0P3BNN0VNJ3KW88N9Z', '{"id":"01MB2S6T0P3BNN0VNJ3KW88N9Z","browser":"kept@127.0.0.1:39495","targetId":"DE8E60F0ED54F8BE57DA73633CDDA4CE","sessionId":"01MB2S6SVM3QXB3X0N161VNQG7","vendor":"chatgpt","state":"active","since":"2026-12-30T06:11:41.805791968Z"}');
INSERT INTO public.leases VALUES ('01MB2S6X75EYE0RAS3RXKM3T1Q', '{"id":"01MB2S6X75EYE0RAS3RXKM3T1Q","browser":"kept@127.0.0.1:39495","targetId":"98ED1438DDF1BC4F2C70404FFD79DDB6","sessionId":"01MB2S6X3SVQN29H2NDQ2B33VJ","vendor":"gemini","state":"active","since":"2026-12-30T06:11:45.105415638Z"}');
INSERT INTO public.river_job VALUES (1, 'running', 1, 25, '2026-12-30 06:11:41.666462+00', '2026-12-30 06:11:41.61427+00', NULL, '2026-12-30 06:11:41.61427+00', 1, '{"sessionId": "01MB2S6SVM3QXB3X0N161VNQG7"}', '{79f076abdd19/G5HW7XU7H6OADQHZ4I3RWXU4HG}', NULL, 'drive', '{}', 'chatgpt-22464be24593', '{}', NULL, NULL);
INSERT INTO public.river_leader VALUES ('2026-12-30 06:11:41.365515+00', '2026-12-30 06:11:56.365515+00', '79f076abdd19/G5HW7XU7H6OADQHZ4I3RWXU4HG', 'default');
INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-30 06:11:40.956852+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-30 06:11:40.99017+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-30 06:11:41.068219+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-30 06:11:41.079126+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-30 06:11:41.113722+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-30 06:11:41.16765+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-30 06:11:41.181128+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-30 06:11:41.213191+00');
INSERT INTO public.river_queue VALUES ('grok-ccc3bd22862e', '2026-12-30 06:11:41.368733+00', '{}', NULL, '2026-12-30 06:11:41.368733+00');
INSERT INTO public.river_queue VALUES ('claude-e3f50f30289d', '2026-12-30 06:11:41.369719+00', '{}', NULL, '2026-12-30 06:11:41.369719+00');
INSERT INTO public.river_queue VALUES ('claude-9efc0db4e8c2', '2026-12-30 06:11:41.371733+00', '{}', NULL, '2026-12-30 06:11:41.371733+00');
INSERT INTO public.river_queue VALUES ('chatgpt-22464be24593', '2026-12-30 06:11:41.377159+00', '{}', NULL, '2026-12-30 06:11:41.377159+00');
INSERT INTO public.river_queue VALUES ('chatgpt-5fffd4eb0ce9', '2026-12-30 06:11:41.381567+00', '{}', NULL, '2026-12-30 06:11:41.381567+00');
INSERT INTO public.river_queue VALUES ('gemini-885eefadce9f', '2026-12-30 06:11:41.38897+00', '{}', NULL, '2026-12-30 06:11:41.38897+00');
INSERT INTO public.river_queue VALUES ('gemini-49e3e03c6858', '2026-12-30 06:11:41.403049+00', '{}', NULL, '2026-12-30 06:11:41.403049+00');
INSERT INTO public.river_queue VALUES ('grok-ef4da6429156', '2026-12-30 06:11:41.413709+00', '{}', NULL, '2026-12-30 06:11:41.413709+00');
INSERT INTO public.search_index VALUES (1, '''28'' ''2873'' ''287361'' ''2873616e'' ''29'' ''2e'' ''2e63'' ''2e6373'' ''2e637376'' ''2f'' ''2f64'' ''2f6461'' ''2f646174'' ''2f6d'' ''2f6d6e'' ''2f6d6e74'' ''2f6d6f'' ''2f6d6f6f'' ''3a'' ''3a2f'' ''3a2f6d'' ''3a2f6d6e'' ''5b'' ''5b6d'' ''5b6d6f'' ''5b6d6f6f'' ''5d'' ''5d28'' ''5d2873'' ''5d287361'' ''61'' ''612f'' ''612f6d'' ''612f6d6f'' ''616e'' ''616e64'' ''616e6462'' ''6172'' ''617267'' ''61726765'' ''6173'' ''617374'' ''61737472'' ''6174'' ''617461'' ''6174612f'' ''617475'' ''61747572'' ''62'' ''626f'' ''626f78'' ''626f783a'' ''63'' ''6373'' ''637376'' ''63737629'' ''6373765d'' ''64'' ''6461'' ''646174'' ''64617461'' ''6462'' ''64626f'' ''64626f78'' ''65'' ''6565'' ''6573'' ''657374'' ''6573742e'' ''66'' ''67'' ''6765'' ''676573'' ''67657374'' ''68'' ''6865'' ''69'' ''6973'' ''697374'' ''6974'' ''697461'' ''6974616e'' ''6c'' ''6c61'' ''6c6172'' ''6c617267'' ''6c69'' ''6c6973'' ''6c697374'' ''6d'' ''6d6e'' ''6d6e74'' ''6d6e742f'' ''6d6f'' ''6d6f6f'' ''6d6f6f6e'' ''6d79'' ''6e'' ''6e64'' ''6e6462'' ''6e64626f'' ''6e6f'' ''6e6f6d'' ''6e6f6d79'' ''6e73'' ''6e732e'' ''6e732e63'' ''6e74'' ''6e742f'' ''6e742f64'' ''6f'' ''6f66'' ''6f6d'' ''6f6d79'' ''6f6e'' ''6f6e6f'' ''6f6e6f6d'' ''6f6e73'' ''6f6e732e'' ''6f6f'' ''6f6f6e'' ''6f6f6e73'' ''6f78'' ''6f783a'' ''6f783a2f'' ''72'' ''7267'' ''726765'' ''72676573'' ''726e'' ''726f'' ''726f6e'' ''726f6e6f'' ''73'' ''732e'' ''732e63'' ''732e6373'' ''7361'' ''73616e'' ''73616e64'' ''736174'' ''73617475'' ''7365'' ''736565'' ''7374'' ''73742e'' ''737472'' ''7374726f'' ''7376'' ''737629'' ''73765d'' ''73765d28'' ''74'' ''742e'' ''742f'' ''742f64'' ''742f6461'' ''7461'' ''74612f'' ''74612f6d'' ''74616e'' ''7468'' ''746865'' ''7469'' ''746974'' ''74697461'' ''7472'' ''74726f'' ''74726f6e'' ''7475'' ''747572'' ''7475726e'' ''75'' ''7572'' ''75726e'' ''76'' ''7629'' ''765d'' ''765d28'' ''765d2873'' ''78'' ''783a'' ''783a2f'' ''783a2f6d'' ''79''');
INSERT INTO public.search_index VALUES (2, '''2a'' ''2a2a'' ''2a2a2e'' ''2a2a33'' ''2a2a3339'' ''2a2e'' ''2a33'' ''2a3339'' ''2a333936'' ''2c'' ''2e'' ''33'' ''3339'' ''333936'' ''36'' ''39'' ''3936'' ''3a'' ''3a3d'' ''3d'' ''3f'' ''60'' ''6060'' ''606060'' ''60606067'' ''606067'' ''6060676f'' ''6067'' ''60676f'' ''61'' ''616c'' ''616c6c'' ''616c6c65'' ''616e'' ''616e64'' ''6173'' ''61732c'' ''617374'' ''61737472'' ''6174'' ''64'' ''65'' ''653f'' ''6573'' ''657374'' ''67'' ''676f'' ''68'' ''6865'' ''69'' ''696d'' ''696d61'' ''696d6173'' ''6b'' ''6b6d'' ''6b6d2a'' ''6b6d2a2a'' ''6c'' ''6c65'' ''6c6573'' ''6c657374'' ''6c6c'' ''6c6c65'' ''6c6c6573'' ''6d'' ''6d2a'' ''6d2a2a'' ''6d2a2a2e'' ''6d61'' ''6d616c'' ''6d616c6c'' ''6d6173'' ''6d61732c'' ''6d69'' ''6d696d'' ''6d696d61'' ''6d79'' ''6e'' ''6e64'' ''6e65'' ''6e653f'' ''6e6f'' ''6e6f6d'' ''6e6f6d79'' ''6f'' ''6f6d'' ''6f6d79'' ''6f6e'' ''6f6e65'' ''6f6e653f'' ''6f6e6f'' ''6f6e6f6d'' ''6f75'' ''6f756e'' ''6f756e64'' ''72'' ''726f'' ''726f6e'' ''726f6e6f'' ''726f75'' ''726f756e'' ''73'' ''732c'' ''736d'' ''736d61'' ''736d616c'' ''7374'' ''737472'' ''7374726f'' ''74'' ''7468'' ''746865'' ''7472'' ''74726f'' ''74726f6e'' ''75'' ''756e'' ''756e64'' ''79''');
INSERT INTO public.search_index VALUES (3, '''21'' ''2c'' ''3f'' ''d0b2'' ''d0b2d0b5'' ''d0b2d0b5d182'' ''d0b5'' ''d0b5d182'' ''d0b5d1822c'' ''d0b8'' ''d0b8d0b2'' ''d0b8d0b2d0b5'' ''d0b8d180'' ''d0b8d18021'' ''d0bc'' ''d0bcd0b8'' ''d0bcd0b8d180'' ''d0bf'' ''d0bfd180'' ''d0bfd180d0b8'' ''d180'' ''d18021'' ''d180d0b8'' ''d180d0b8d0b2'' ''d182'' ''d1822c'' ''e38082'' ''e38082d0bf'' ''e38199'' ''e38199e38082'' ''e381a7'' ''e381a7e38199'' ''e381ae'' ''e381aee9a696'' ''e381af'' ''e381af3f'' ''e4baac'' ''e4baace381a7'' ''e697a5'' ''e697a5e69cac'' ''e69cac'' ''e69cace381ae'' ''e69db1'' ''e69db1e4baac'' ''e983bd'' ''e983bde381af'' ''e9a696'' ''e9a696e983bd''');
INSERT INTO public.search_index VALUES (4, '''2c'' ''61'' ''616e'' ''6174'' ''617468'' ''63'' ''64'' ''6464'' ''646465'' ''64646573'' ''6465'' ''646573'' ''64657373'' ''65'' ''6570'' ''657069'' ''65706963'' ''6573'' ''657373'' ''6573732c'' ''67'' ''672c'' ''676f'' ''676f64'' ''676f6464'' ''68'' ''6865'' ''69'' ''6963'' ''696e'' ''696e67'' ''696e672c'' ''6974'' ''697465'' ''6e'' ''6e67'' ''6e672c'' ''6f'' ''6f64'' ''6f6464'' ''6f646465'' ''70'' ''7069'' ''706963'' ''72'' ''7261'' ''726174'' ''72617468'' ''7269'' ''726974'' ''72697465'' ''73'' ''732c'' ''7369'' ''73696e'' ''73696e67'' ''7373'' ''73732c'' ''74'' ''7465'' ''7468'' ''746865'' ''77'' ''7772'' ''777261'' ''77726174'' ''777269'' ''77726974''');
INSERT INTO public.search_rows OVERRIDING SYSTEM VALUE VALUES (1, '01MB2S68S2WRXEV18BHTV3VRCG', 0);
INSERT INTO public.search_rows OVERRIDING SYSTEM VALUE VALUES (2, '01MB2S6FP1Z86GHXNEW57SJ670', 0);
INSERT INTO public.search_rows OVERRIDING SYSTEM VALUE VALUES (3, '01MB2S6G8SV7ABK48CJHQ0N6NF', 0);
INSERT INTO public.search_rows OVERRIDING SYSTEM VALUE VALUES (4, '01MB2S6M4SHR6XAR155Y9JF6ZC', 0);
INSERT INTO public.search_rows OVERRIDING SYSTEM VALUE VALUES (5, '01MB2S6SVM3QXB3X0N161VNQG7', 3);
INSERT INTO public.search_rows OVERRIDING SYSTEM VALUE VALUES (6, '01MB2S6X3SVQN29H2NDQ2B33VJ', 2);
INSERT INTO public.sessions VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 'chatgpt', 'complete', 'astronomy', NULL, '{"id":"01MB2S6FP1Z86GHXNEW57SJ670","vendor":"chatgpt","state":"complete","createdAt":"2026-12-30T06:11:31.137963706Z","endedAt":"2026-12-30T06:11:31.598950435Z","title":"And the smallest round one?","digest":"685f56617c001c9e68d96af67a871727682c109152d1b798e7182ce630ca214b","options":{"startUrl":"https://chatgpt.com/c/effee40a-c6f2-4d31-8a68-22bfc3d9ff28","label":"astronomy","maxFileSize":2147483648},"parent":"01MB2S68S2WRXEV18BHTV3VRCG","browser":{"node":"kept","endpoint":"127.0.0.1:39495","account":"kept"},"targetId":"AB3644F96F4CA57BFBE43BA6F1F4DC5F","strategy":"existing-tab","url":"https://chatgpt.com/c/effee40a-c6f2-4d31-8a68-22bfc3d9ff28","anchor":{"promptId":"5e4cee69-cca4-4132-b109-68217f5b5137","shown":"whole:1quyh3-12b415p","opening":"1c7kfex-1ot6vwm","before":["19d55dw-1yluuab"]},"claim":{"token":1,"heartbeat":"2026-12-30T06:11:31.598945175Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:11:31.388050155Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2310432372255},"progress":1,"fingerprint":"1lodk4t-18q1lfq","size":33,"changed":{"wall":"2026-12-30T06:11:31.448061453Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2310492384545}},"answer":{"source":"record","proof":"record","messageId":"72d028d4-9aef-46ab-8ea2-7e9c2258149d","model":"gpt-5-mini"},"artifacts":[{"kind":"transcript","label":"transcript.md","path":"sessions/01MB2S6FP1Z86GHXNEW57SJ670/files-1/transcript.md","mimeType":"text/markdown","sizeBytes":43,"sha256":"0612a52354eda000d3ab230dc9f59745cfaf837025c4f2c6c87cc185dc18dae1"}]}');
INSERT INTO public.sessions VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 'chatgpt', 'failed', '', NULL, '{"id":"01MB2S6M4SHR6XAR155Y9JF6ZC","vendor":"chatgpt","state":"failed","createdAt":"2026-12-30T06:11:35.705344456Z","endedAt":"2026-12-30T06:11:40.709218257Z","title":"Write an epic","digest":"77161d1e80a169cbd7c490518addc69e0a6fab6cccc4366586e799e5904cfa61","options":{"maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:39495","account":"kept"},"targetId":"AB3644F96F4CA57BFBE43BA6F1F4DC5F","strategy":"existing-tab","url":"https://chatgpt.com/c/ca0f5a64-8f70-4d2f-88e0-4a72a4cccc98","anchor":{"promptId":"4a926d19-6afa-4bc9-8a33-32073e605014","shown":"whole:yhu3ms-1y6pu2q"},"claim":{"token":1,"heartbeat":"2026-12-30T06:11:40.709208739Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:11:37.407598351Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2316451919500},"progress":1,"fingerprint":"ysfycb-14jylpn","size":25,"changed":{"wall":"2026-12-30T06:11:37.970972196Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2317015293966}},"failure":{"errorCode":"provider.site-error","stage":"wait","message":"ChatGPT failed to answer. Something went wrong.","retryHint":"Send the prompt again.","evidence":{}}}');
INSERT INTO public.sessions VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 'chatgpt', 'complete', 'astronomy', 'moons', '{"id":"01MB2S68S2WRXEV18BHTV3VRCG","vendor":"chatgpt","state":"complete","createdAt":"2026-12-30T06:11:24.066123805Z","endedAt":"2026-12-30T06:11:30.904296431Z","title":"List the moons of Saturn","key":"moons","digest":"889de25ae75d46ce8ccc35fb5179aebf887d4e64ecc144209632e1f0baaad2bd","options":{"label":"astronomy","maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:39495","account":"kept"},"targetId":"AB3644F96F4CA57BFBE43BA6F1F4DC5F","strategy":"existing-tab","url":"https://chatgpt.com/c/effee40a-c6f2-4d31-8a68-22bfc3d9ff28","anchor":{"promptId":"58349108-9dcb-4b42-a370-4f9caf181c6a","shown":"whole:1lbtw38-o9ebvp","opening":"jpnlwd-11ov3zo"},"claim":{"token":1,"heartbeat":"2026-12-30T06:11:30.904289989Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:11:29.927488866Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2308971809965},"progress":1,"fingerprint":"131j4qe-pp2yn4","size":36,"changed":{"wall":"2026-12-30T06:11:30.396589763Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2309440911753}},"answer":{"source":"record","proof":"record","messageId":"46463f3d-e5fe-421a-8b7d-a7a85ce9c9da","model":"gpt-5-mini","offers":[{"kind":"file","name":"moons.csv","link":"sandbox:/mnt/data/moons.csv","path":"/mnt/data/moons.csv","messageId":"46463f3d-e5fe-421a-8b7d-a7a85ce9c9da"}]},"artifacts":[{"kind":"transcript","label":"transcript.md","path":"sessions/01MB2S68S2WRXEV18BHTV3VRCG/files-1/transcript.md","mimeType":"text/markdown","sizeBytes":49,"sha256":"3fb7e27b2d5f1e6ae87b5f5313aa64106e0afd6afa8d7a65c166519d60d435b5"},{"kind":"file","label":"moons.csv","path":"sessions/01MB2S68S2WRXEV18BHTV3VRCG/files-1/moons.csv","mimeType":"text/csv","sizeBytes":19,"sha256":"0d4a01e95ac1b7f0e7b35b236cddb3f7166520f0e5403da35b1764ddc9330b30","offer":"file moons.csv /mnt/data/moons.csv 0"}]}');
INSERT INTO public.sessions VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 'claude', 'complete', '', NULL, '{"id":"01MB2S6G8SV7ABK48CJHQ0N6NF","vendor":"claude","state":"complete","createdAt":"2026-12-30T06:11:31.737617089Z","endedAt":"2026-12-30T06:11:35.5448692Z","title":"日本の首都は?","digest":"fea36c709498b7822aaf582d0b880887447c0f16829f0dbd9d9225c3ca701c20","options":{"maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:39495","account":"kept"},"targetId":"F284F0420FEFB1CFBCE93FC9A57EE53B","strategy":"existing-tab","url":"https://claude.ai/chat/55e0a9bd-939c-49ad-8347-d708be45431c","anchor":{"answerId":"6545bb42-e778-4c78-8524-1a6e176bd49d","shown":"whole:rcymgt-1t8tigg","opening":"jxg7ia-fy717v"},"claim":{"token":1,"heartbeat":"2026-12-30T06:11:35.544862799Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:11:34.967603002Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2314011925122},"progress":1,"fingerprint":"18qfzd7-13g1bwk","size":18,"changed":{"wall":"2026-12-30T06:11:35.298270701Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2314342592781}},"answer":{"source":"record","proof":"record","messageId":"6545bb42-e778-4c78-8524-1a6e176bd49d","model":"sonnet-4-5"},"artifacts":[{"kind":"transcript","label":"transcript.md","path":"sessions/01MB2S6G8SV7ABK48CJHQ0N6NF/files-1/transcript.md","mimeType":"text/markdown","sizeBytes":37,"sha256":"f496b78e314e71b84cdf40723f1ed47b704458915be47813417f1861cac4ca47"}]}');
INSERT INTO public.sessions VALUES ('01MB2S6SVM3QXB3X0N161VNQG7', 'chatgpt', 'queued', '', 'cli/OYZOK7DK2FNZEU3NI5M5ZPWYGJ', '{"id":"01MB2S6SVM3QXB3X0N161VNQG7","vendor":"chatgpt","state":"queued","createdAt":"2026-12-30T06:11:41.556114376Z","title":"Summarize the notes","key":"cli/OYZOK7DK2FNZEU3NI5M5ZPWYGJ","digest":"0732a12bcb74f9c6e311a7d493487aeb0a1782f4ce7e58e47a5997eea350bd06","options":{"attachments":[{"name":"notes.bin"}],"maxFileSize":2147483648,"job":true},"browser":{},"claim":{"token":1,"holder":{"process":{"pid":7940,"start":"231979","scope":"8420e13f1292b128/544dcf9a-0be2-4bad-a5ed-bc572824a1c5/pid:[4026531836]/time:[4026531834]"},"node":"kept","service":true},"heartbeat":"2026-12-30T06:11:41.692185492Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000}}');
INSERT INTO public.sessions VALUES ('01MB2S6X3SVQN29H2NDQ2B33VJ', 'gemini', 'sent', '', NULL, '{"id":"01MB2S6X3SVQN29H2NDQ2B33VJ","vendor":"gemini","state":"sent","createdAt":"2026-12-30T06:11:44.889918173Z","title":"Ponder the universe","digest":"a7296dee2d1421baefb9cbae222d37df9e5b5e9dec2a93206eaf7f8321efddbe","options":{"maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:39495","account":"kept"},"targetId":"98ED1438DDF1BC4F2C70404FFD79DDB6","strategy":"existing-tab","url":"https://gemini.google.com/app/cdf63e0a279bf9f7","anchor":{"promptId":"d367e92bb63ccff5","shown":"whole:vuhs9-1eaqiev"},"claim":{"token":2},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:11:48.022887872Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2327067210684},"progress":1,"fingerprint":"1e5sb7f-g8ue84","changed":{"wall":"2026-12-30T06:11:49.279316748Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2328323639660}}}');
INSERT INTO public.texts VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 'prompt', '\x4c69737420746865206d6f6f6e73206f662053617475726e');
INSERT INTO public.texts VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 'answer', '\x546974616e20697320746865206c6172676573742e20536565205b6d6f6f6e732e6373765d2873616e64626f783a2f6d6e742f646174612f6d6f6f6e732e63737629');
INSERT INTO public.texts VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 'site/record', '\x');
INSERT INTO public.texts VALUES ('01MB2S68S2WRXEV18BHTV3VRCG', 'site/turn', '\x');
INSERT INTO public.texts VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 'prompt', '\x416e642074686520736d616c6c65737420726f756e64206f6e653f');
INSERT INTO public.texts VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 'answer', '\x4d696d61732c206174202a2a333936206b6d2a2a2e0a0a606060676f0a6b6d203a3d203339360a606060');
INSERT INTO public.texts VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 'site/turn', '\x');
INSERT INTO public.texts VALUES ('01MB2S6FP1Z86GHXNEW57SJ670', 'site/record', '\x');
INSERT INTO public.texts VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 'prompt', '\xe697a5e69cace381aee9a696e983bde381af3f');
INSERT INTO public.texts VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 'answer', '\xe69db1e4baace381a7e38199e38082d09fd180d0b8d0b2d0b5d1822c20d0bcd0b8d18021');
INSERT INTO public.texts VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 'site/turn', '\x');
INSERT INTO public.texts VALUES ('01MB2S6G8SV7ABK48CJHQ0N6NF', 'site/record', '\x');
INSERT INTO public.texts VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 'prompt', '\x577269746520616e2065706963');
INSERT INTO public.texts VALUES ('01MB2S6M4SHR6XAR155Y9JF6ZC', 'partial', '\x53696e672c20676f64646573732c20746865207772617468');
INSERT INTO public.texts VALUES ('01MB2S6SVM3QXB3X0N161VNQG7', 'prompt', '\x53756d6d6172697a6520746865206e6f746573');
INSERT INTO public.texts VALUES ('01MB2S6SVM3QXB3X0N161VNQG7', 'attachment/0', '\x00ff206e6f746573');
INSERT INTO public.texts VALUES ('01MB2S6X3SVQN29H2NDQ2B33VJ', 'prompt', '\x506f6e6465722074686520756e697665727365');
INSERT INTO public.webai_format VALUES (1, 0, true, '2026-12-30 06:11:24.225559');
INSERT INTO public.webai_format VALUES (2, 1, true, '2026-12-30 06:11:24.278167');
INSERT INTO public.webai_format VALUES (3, 2, true, '2026-12-30 06:11:24.416699');
SELECT pg_catalog.setval('public.river_job_id_seq', 1, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('public.search_rows_n_seq', 6, true);
SELECT pg_catalog.setval('public.webai_format_id_seq', 3, true);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (session_id, seq);
ALTER TABLE ONLY public.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.notices
    ADD CONSTRAINT notices_pkey PRIMARY KEY (session_id, seq, channel);
ALTER TABLE ONLY public.river_job
    ADD CONSTRAINT river_job_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_leader
    ADD CONSTRAINT river_leader_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.river_migration
    ADD CONSTRAINT river_migration_pkey1 PRIMARY KEY (line, version);
ALTER TABLE ONLY public.river_notification
    ADD CONSTRAINT river_notification_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.river_queue
    ADD CONSTRAINT river_queue_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.search_index
    ADD CONSTRAINT search_index_pkey PRIMARY KEY (rowid);
ALTER TABLE ONLY public.search_rows
    ADD CONSTRAINT search_rows_id_key UNIQUE (id);
ALTER TABLE ONLY public.search_rows
    ADD CONSTRAINT search_rows_pkey PRIMARY KEY (n);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_idem_key_key UNIQUE (idem_key);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.texts
    ADD CONSTRAINT texts_pkey PRIMARY KEY (session_id, name);
ALTER TABLE ONLY public.webai_format
    ADD CONSTRAINT webai_format_pkey PRIMARY KEY (id);
CREATE INDEX river_job_args_index ON public.river_job USING gin (args);
CREATE INDEX river_job_kind ON public.river_job USING btree (kind);
CREATE INDEX river_job_metadata_index ON public.river_job USING gin (metadata);
CREATE INDEX river_job_prioritized_fetching_index ON public.river_job USING btree (state, queue, priority, scheduled_at, id);
CREATE INDEX river_job_state_and_finalized_at_index ON public.river_job USING btree (state, finalized_at) WHERE (finalized_at IS NOT NULL);
CREATE UNIQUE INDEX river_job_unique_idx ON public.river_job USING btree (unique_key) WHERE ((unique_key IS NOT NULL) AND (unique_states IS NOT NULL) AND public.river_job_state_in_bitmask(unique_states, state));
CREATE INDEX river_notification_created_at_idx ON public.river_notification USING btree (created_at);
CREATE INDEX river_notification_topic_id_idx ON public.river_notification USING btree (topic, id);
CREATE INDEX search_index_grams ON public.search_index USING gin (grams);
CREATE INDEX search_rows_stale ON public.search_rows USING btree (id) WHERE (stale > 0);
CREATE INDEX sessions_by_label ON public.sessions USING btree (label, id);
CREATE INDEX sessions_by_parent ON public.sessions USING btree ("substring"(record, '"parent":"([^"]+)"'::text));
CREATE INDEX sessions_by_state ON public.sessions USING btree (state, id);
CREATE INDEX sessions_by_vendor ON public.sessions USING btree (vendor, id);
CREATE TRIGGER session_added AFTER INSERT ON public.sessions FOR EACH ROW EXECUTE FUNCTION public.session_added();
CREATE TRIGGER text_changed AFTER INSERT OR UPDATE ON public.texts FOR EACH ROW EXECUTE FUNCTION public.text_changed();
ALTER TABLE ONLY public.search_index
    ADD CONSTRAINT search_index_rowid_fkey FOREIGN KEY (rowid) REFERENCES public.search_rows(n) ON DELETE CASCADE;
ALTER TABLE ONLY public.search_rows
    ADD CONSTRAINT search_rows_id_fkey FOREIGN KEY (id) REFERENCES public.sessions(id) ON DELETE CASCADE;
