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
INSERT INTO public.events VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 1, '{"seq":1,"at":"2026-12-30T06:10:05.889968155Z","sessionId":"01MB2S3WE1H63EMYBX738SW1XZ","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 2, '{"seq":2,"at":"2026-12-30T06:10:08.16055627Z","sessionId":"01MB2S3WE1H63EMYBX738SW1XZ","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 3, '{"seq":3,"at":"2026-12-30T06:10:08.458026691Z","sessionId":"01MB2S3WE1H63EMYBX738SW1XZ","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 4, '{"seq":4,"at":"2026-12-30T06:10:08.614842276Z","sessionId":"01MB2S3WE1H63EMYBX738SW1XZ","event":"saving","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 5, '{"seq":5,"at":"2026-12-30T06:10:08.857512272Z","sessionId":"01MB2S3WE1H63EMYBX738SW1XZ","event":"complete","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 1, '{"seq":1,"at":"2026-12-30T06:10:08.97130047Z","sessionId":"01MB2S3ZEBSZ6H3MAC15GN0X61","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 2, '{"seq":2,"at":"2026-12-30T06:10:10.951477106Z","sessionId":"01MB2S3ZEBSZ6H3MAC15GN0X61","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 3, '{"seq":3,"at":"2026-12-30T06:10:11.057363874Z","sessionId":"01MB2S3ZEBSZ6H3MAC15GN0X61","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 4, '{"seq":4,"at":"2026-12-30T06:10:11.133495476Z","sessionId":"01MB2S3ZEBSZ6H3MAC15GN0X61","event":"saving","detail":""}');
INSERT INTO public.events VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 5, '{"seq":5,"at":"2026-12-30T06:10:11.162372227Z","sessionId":"01MB2S3ZEBSZ6H3MAC15GN0X61","event":"complete","detail":""}');
INSERT INTO public.events VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 1, '{"seq":1,"at":"2026-12-30T06:10:11.25281676Z","sessionId":"01MB2S41NMKWWH7XPZEQ59YTA1","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 2, '{"seq":2,"at":"2026-12-30T06:10:12.945372222Z","sessionId":"01MB2S41NMKWWH7XPZEQ59YTA1","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 3, '{"seq":3,"at":"2026-12-30T06:10:13.153527965Z","sessionId":"01MB2S41NMKWWH7XPZEQ59YTA1","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 4, '{"seq":4,"at":"2026-12-30T06:10:13.235653516Z","sessionId":"01MB2S41NMKWWH7XPZEQ59YTA1","event":"saving","detail":""}');
INSERT INTO public.events VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 5, '{"seq":5,"at":"2026-12-30T06:10:13.269408508Z","sessionId":"01MB2S41NMKWWH7XPZEQ59YTA1","event":"complete","detail":""}');
INSERT INTO public.events VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 1, '{"seq":1,"at":"2026-12-30T06:10:13.305662428Z","sessionId":"01MB2S43NSZW71MDAH9HMX9VRE","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 2, '{"seq":2,"at":"2026-12-30T06:10:13.774453064Z","sessionId":"01MB2S43NSZW71MDAH9HMX9VRE","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 3, '{"seq":3,"at":"2026-12-30T06:10:14.007817642Z","sessionId":"01MB2S43NSZW71MDAH9HMX9VRE","event":"sent","detail":""}');
INSERT INTO public.events VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 4, '{"seq":4,"at":"2026-12-30T06:10:16.631142766Z","sessionId":"01MB2S43NSZW71MDAH9HMX9VRE","event":"failed","detail":"provider.site-error: ChatGPT failed to answer. Something went wrong."}');
INSERT INTO public.events VALUES ('01MB2S4774B8MYERRJ14VC0JR9', 1, '{"seq":1,"at":"2026-12-30T06:10:16.932735943Z","sessionId":"01MB2S4774B8MYERRJ14VC0JR9","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S4931245QPWW3K3ST997R', 1, '{"seq":1,"at":"2026-12-30T06:10:18.849170389Z","sessionId":"01MB2S4931245QPWW3K3ST997R","event":"queued","detail":""}');
INSERT INTO public.events VALUES ('01MB2S4931245QPWW3K3ST997R', 2, '{"seq":2,"at":"2026-12-30T06:10:20.034698544Z","sessionId":"01MB2S4931245QPWW3K3ST997R","event":"submitting","detail":""}');
INSERT INTO public.events VALUES ('01MB2S4931245QPWW3K3ST997R', 3, '{"seq":3,"at":"2026-12-30T06:10:21.306019224Z","sessionId":"01MB2S4931245QPWW3K3ST997R","event":"sent","detail":""}');
INSERT INTO public.leases VALUES ('01MB2S41R9959CYSC782BE9BR9', '{"id":"01MB2S41R9959CYSC782BE9BR9","browser":"kept@127.0.0.1:45645","targetId":"81BB1F7107A62FC5AD00E895DB254F0A","sessionId":"01MB2S41NMKWWH7XPZEQ59YTA1","vendor":"claude","state":"pooled","since":"2026-12-30T06:10:13.269408508Z"}');
INSERT INTO public.leases VALUES ('01MB2S3WN83KQYZRZG8DE9F6WR', '{"id":"01MB2S3WN83KQYZRZG8DE9F6WR","browser":"kept@127.0.0.1:45645","targetId":"C94F7E5F757D0AA8DFB21FA4CBC70846","sessionId":"01MB2S43NSZW71MDAH9HMX9VRE","vendor":"chatgpt","state":"released","since":"2026-12-30T06:10:16.631142766Z","showed":"https://chatgpt.com/c/8356a223-c79e-4eb9-8303-1927309c3505"}');
INSERT INTO public.leases VALUES ('01MB2S47HAFB30W9Y1F80K32H8', '{"id":"01MB2S47HAFB30W9Y1F80K32H8","browser":"kept@127.0.0.1:45645","targetId":"725A9B030C3E371D586C1C3301889AAA","sessionId":"01MB2S4774B8MYERRJ14VC0JR9","vendor":"chatgpt","state":"active","since":"2026-12-30T06:10:17.326402784Z"}');
INSERT INTO public.leases VALUES ('01MB2S4952Y60QBSS8GSA7N4W0', '{"id":"01MB2S4952Y60QBSS8GSA7N4W0","browser":"kept@127.0.0.1:45645","targetId":"CC74B532B10070B92FFE3A04D16EEBBB","sessionId":"01MB2S4931245QPWW3K3ST997R","vendor":"gemini","state":"active","since":"2026-12-30T06:10:18.970522023Z"}');
INSERT INTO public.river_job VALUES (1, 'running', 1, 25, '2026-12-30 06:10:17.233754+00', '2026-12-30 06:10:17.004844+00', NULL, '2026-12-30 06:10:17.004844+00', 1, '{"sessionId": "01MB2S4774B8MYERRJ14VC0JR9"}', '{79f076abdd19/GK2G2SX2WIX6Z3CW5V2RKP4CF3}', NULL, 'drive', '{}', 'chatgpt-22464be24593', '{}', NULL, NULL);
INSERT INTO public.river_leader VALUES ('2026-12-30 06:10:16.977761+00', '2026-12-30 06:10:31.977761+00', '79f076abdd19/GK2G2SX2WIX6Z3CW5V2RKP4CF3', 'default');
INSERT INTO public.river_migration VALUES ('main', 1, '2026-12-30 06:10:16.750902+00');
INSERT INTO public.river_migration VALUES ('main', 2, '2026-12-30 06:10:16.770252+00');
INSERT INTO public.river_migration VALUES ('main', 3, '2026-12-30 06:10:16.802882+00');
INSERT INTO public.river_migration VALUES ('main', 4, '2026-12-30 06:10:16.804526+00');
INSERT INTO public.river_migration VALUES ('main', 5, '2026-12-30 06:10:16.817195+00');
INSERT INTO public.river_migration VALUES ('main', 6, '2026-12-30 06:10:16.844654+00');
INSERT INTO public.river_migration VALUES ('main', 7, '2026-12-30 06:10:16.852174+00');
INSERT INTO public.river_migration VALUES ('main', 8, '2026-12-30 06:10:16.872817+00');
INSERT INTO public.river_queue VALUES ('grok-ef4da6429156', '2026-12-30 06:10:16.94614+00', '{}', NULL, '2026-12-30 06:10:16.94614+00');
INSERT INTO public.river_queue VALUES ('grok-ccc3bd22862e', '2026-12-30 06:10:16.949952+00', '{}', NULL, '2026-12-30 06:10:16.949952+00');
INSERT INTO public.river_queue VALUES ('claude-e3f50f30289d', '2026-12-30 06:10:16.953023+00', '{}', NULL, '2026-12-30 06:10:16.953023+00');
INSERT INTO public.river_queue VALUES ('claude-9efc0db4e8c2', '2026-12-30 06:10:16.956164+00', '{}', NULL, '2026-12-30 06:10:16.956164+00');
INSERT INTO public.river_queue VALUES ('chatgpt-22464be24593', '2026-12-30 06:10:16.960121+00', '{}', NULL, '2026-12-30 06:10:16.960121+00');
INSERT INTO public.river_queue VALUES ('chatgpt-5fffd4eb0ce9', '2026-12-30 06:10:16.961265+00', '{}', NULL, '2026-12-30 06:10:16.961265+00');
INSERT INTO public.river_queue VALUES ('gemini-885eefadce9f', '2026-12-30 06:10:16.962214+00', '{}', NULL, '2026-12-30 06:10:16.962214+00');
INSERT INTO public.river_queue VALUES ('gemini-49e3e03c6858', '2026-12-30 06:10:16.964566+00', '{}', NULL, '2026-12-30 06:10:16.964566+00');
INSERT INTO public.sessions VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 'chatgpt', 'complete', 'astronomy', 'moons', '{"id":"01MB2S3WE1H63EMYBX738SW1XZ","vendor":"chatgpt","state":"complete","createdAt":"2026-12-30T06:10:05.889968155Z","endedAt":"2026-12-30T06:10:08.857512272Z","title":"List the moons of Saturn","key":"moons","digest":"889de25ae75d46ce8ccc35fb5179aebf887d4e64ecc144209632e1f0baaad2bd","options":{"label":"astronomy","maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:45645","account":"kept"},"targetId":"C94F7E5F757D0AA8DFB21FA4CBC70846","strategy":"existing-tab","url":"https://chatgpt.com/c/8356a223-c79e-4eb9-8303-1927309c3505","anchor":{"promptId":"dbe3075a-c970-4df2-a9b1-c3264bd2ab0d","shown":"shukys-fdnx7f"},"claim":{"token":1,"heartbeat":"2026-12-30T06:10:08.857507603Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:10:08.16055627Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2227204878531},"progress":1,"fingerprint":"131j4qe-pp2yn4","size":36,"changed":{"wall":"2026-12-30T06:10:08.458026691Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2227502349082}},"answer":{"source":"record","messageId":"baf73670-9205-43ce-86c5-f59e74d3e5ae","model":"gpt-5-mini","offers":[{"kind":"file","name":"moons.csv","link":"sandbox:/mnt/data/moons.csv","path":"/mnt/data/moons.csv","messageId":"baf73670-9205-43ce-86c5-f59e74d3e5ae"}]},"artifacts":[{"kind":"transcript","label":"transcript.md","path":"sessions/01MB2S3WE1H63EMYBX738SW1XZ/files-1/transcript.md","mimeType":"text/markdown","sizeBytes":49,"sha256":"3fb7e27b2d5f1e6ae87b5f5313aa64106e0afd6afa8d7a65c166519d60d435b5"},{"kind":"file","label":"moons.csv","path":"sessions/01MB2S3WE1H63EMYBX738SW1XZ/files-1/moons.csv","mimeType":"text/csv","sizeBytes":19,"sha256":"0d4a01e95ac1b7f0e7b35b236cddb3f7166520f0e5403da35b1764ddc9330b30","offer":"file moons.csv /mnt/data/moons.csv 0"}]}');
INSERT INTO public.sessions VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 'chatgpt', 'complete', '', NULL, '{"id":"01MB2S3ZEBSZ6H3MAC15GN0X61","vendor":"chatgpt","state":"complete","createdAt":"2026-12-30T06:10:08.97130047Z","endedAt":"2026-12-30T06:10:11.162372227Z","title":"And the smallest round one?","digest":"245f1e50df71188b64e1088518389c91e5c5d43f09f1692b1510812da1e5795e","options":{"startUrl":"https://chatgpt.com/c/8356a223-c79e-4eb9-8303-1927309c3505","maxFileSize":2147483648},"parent":"01MB2S3WE1H63EMYBX738SW1XZ","browser":{"node":"kept","endpoint":"127.0.0.1:45645","account":"kept"},"targetId":"C94F7E5F757D0AA8DFB21FA4CBC70846","strategy":"existing-tab","url":"https://chatgpt.com/c/8356a223-c79e-4eb9-8303-1927309c3505","anchor":{"promptId":"fd9b04f5-66fd-4594-99e2-8dc65d66bc16","shown":"1xxs3ww-3fc2xw","before":["19d55dw-1yluuab"]},"claim":{"token":1,"heartbeat":"2026-12-30T06:10:11.162366226Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:10:10.951477106Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2229995799337},"progress":1,"fingerprint":"1lodk4t-18q1lfq","size":33,"changed":{"wall":"2026-12-30T06:10:11.057363874Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2230101686596}},"answer":{"source":"record","messageId":"ab02b696-fe66-4eaa-855b-bc9983e668d4","model":"gpt-5-mini"},"artifacts":[{"kind":"transcript","label":"transcript.md","path":"sessions/01MB2S3ZEBSZ6H3MAC15GN0X61/files-1/transcript.md","mimeType":"text/markdown","sizeBytes":43,"sha256":"0612a52354eda000d3ab230dc9f59745cfaf837025c4f2c6c87cc185dc18dae1"}]}');
INSERT INTO public.sessions VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 'claude', 'complete', '', NULL, '{"id":"01MB2S41NMKWWH7XPZEQ59YTA1","vendor":"claude","state":"complete","createdAt":"2026-12-30T06:10:11.25281676Z","endedAt":"2026-12-30T06:10:13.269408508Z","title":"日本の首都は?","digest":"fea36c709498b7822aaf582d0b880887447c0f16829f0dbd9d9225c3ca701c20","options":{"maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:45645","account":"kept"},"targetId":"81BB1F7107A62FC5AD00E895DB254F0A","strategy":"existing-tab","url":"https://claude.ai/chat/5d899c44-0625-49a7-babe-a6e1194be0d2","anchor":{"answerId":"3c306cf6-db95-4706-856a-cb7a90eaa917","shown":"13wvn4g-1v7tr3a"},"claim":{"token":1,"heartbeat":"2026-12-30T06:10:13.269402727Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:10:12.945372222Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2231989694232},"progress":1,"fingerprint":"18qfzd7-13g1bwk","size":18,"changed":{"wall":"2026-12-30T06:10:13.153527965Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2232197850666}},"answer":{"source":"record","messageId":"3c306cf6-db95-4706-856a-cb7a90eaa917","model":"sonnet-4-5"},"artifacts":[{"kind":"transcript","label":"transcript.md","path":"sessions/01MB2S41NMKWWH7XPZEQ59YTA1/files-1/transcript.md","mimeType":"text/markdown","sizeBytes":37,"sha256":"f496b78e314e71b84cdf40723f1ed47b704458915be47813417f1861cac4ca47"}]}');
INSERT INTO public.sessions VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 'chatgpt', 'failed', '', NULL, '{"id":"01MB2S43NSZW71MDAH9HMX9VRE","vendor":"chatgpt","state":"failed","createdAt":"2026-12-30T06:10:13.305662428Z","endedAt":"2026-12-30T06:10:16.631142766Z","title":"Write an epic","digest":"77161d1e80a169cbd7c490518addc69e0a6fab6cccc4366586e799e5904cfa61","options":{"maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:45645","account":"kept"},"targetId":"C94F7E5F757D0AA8DFB21FA4CBC70846","strategy":"existing-tab","url":"https://chatgpt.com/c/326461ef-df3d-40ce-824d-92d5abc4acb7","anchor":{"promptId":"ab0314a3-0983-4935-ab51-0891eee99cf1","shown":"1n73ctu-5cu8fg"},"claim":{"token":1,"heartbeat":"2026-12-30T06:10:16.631137576Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:10:13.774453064Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2232818775575},"progress":1,"fingerprint":"ysfycb-14jylpn","size":25,"changed":{"wall":"2026-12-30T06:10:14.007817642Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2233052139602}},"failure":{"errorCode":"provider.site-error","stage":"wait","message":"ChatGPT failed to answer. Something went wrong.","retryHint":"Send the prompt again.","evidence":{}}}');
INSERT INTO public.sessions VALUES ('01MB2S4774B8MYERRJ14VC0JR9', 'chatgpt', 'queued', '', 'cli/DKVDWPMCIOBHRYWYFWIJPA6U4A', '{"id":"01MB2S4774B8MYERRJ14VC0JR9","vendor":"chatgpt","state":"queued","createdAt":"2026-12-30T06:10:16.932735943Z","title":"Summarize the notes","key":"cli/DKVDWPMCIOBHRYWYFWIJPA6U4A","digest":"0732a12bcb74f9c6e311a7d493487aeb0a1782f4ce7e58e47a5997eea350bd06","options":{"attachments":[{"name":"notes.bin"}],"maxFileSize":2147483648,"job":true},"browser":{},"claim":{"token":1,"holder":{"process":{"pid":3449,"start":"223568","scope":"8420e13f1292b128/544dcf9a-0be2-4bad-a5ed-bc572824a1c5/pid:[4026531836]/time:[4026531834]"},"node":"kept","service":true},"heartbeat":"2026-12-30T06:10:17.245288475Z","interval":10000000000},"clock":{"budget":3600000000000,"idle":1800000000000}}');
INSERT INTO public.sessions VALUES ('01MB2S4931245QPWW3K3ST997R', 'gemini', 'sent', '', NULL, '{"id":"01MB2S4931245QPWW3K3ST997R","vendor":"gemini","state":"sent","createdAt":"2026-12-30T06:10:18.849170389Z","title":"Ponder the universe","digest":"a7296dee2d1421baefb9cbae222d37df9e5b5e9dec2a93206eaf7f8321efddbe","options":{"maxFileSize":2147483648},"browser":{"node":"kept","endpoint":"127.0.0.1:45645","account":"kept"},"targetId":"CC74B532B10070B92FFE3A04D16EEBBB","strategy":"existing-tab","url":"https://gemini.google.com/app/55e162e7617a1b00","anchor":{"promptId":"9d21bca48c4c096d","shown":"1noo173-pspcn9"},"claim":{"token":2},"clock":{"budget":3600000000000,"idle":1800000000000,"started":{"wall":"2026-12-30T06:10:20.034698544Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2239079020585},"progress":1,"fingerprint":"1e5sb7f-g8ue84","changed":{"wall":"2026-12-30T06:10:21.306019224Z","boot":"544dcf9a-0be2-4bad-a5ed-bc572824a1c5time:[4026531834]","awake":2240350341335}}}');
INSERT INTO public.texts VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 'prompt', '\x4c69737420746865206d6f6f6e73206f662053617475726e');
INSERT INTO public.texts VALUES ('01MB2S3WE1H63EMYBX738SW1XZ', 'answer', '\x546974616e20697320746865206c6172676573742e20536565205b6d6f6f6e732e6373765d2873616e64626f783a2f6d6e742f646174612f6d6f6f6e732e63737629');
INSERT INTO public.texts VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 'prompt', '\x416e642074686520736d616c6c65737420726f756e64206f6e653f');
INSERT INTO public.texts VALUES ('01MB2S3ZEBSZ6H3MAC15GN0X61', 'answer', '\x4d696d61732c206174202a2a333936206b6d2a2a2e0a0a606060676f0a6b6d203a3d203339360a606060');
INSERT INTO public.texts VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 'prompt', '\xe697a5e69cace381aee9a696e983bde381af3f');
INSERT INTO public.texts VALUES ('01MB2S41NMKWWH7XPZEQ59YTA1', 'answer', '\xe69db1e4baace381a7e38199e38082d09fd180d0b8d0b2d0b5d1822c20d0bcd0b8d18021');
INSERT INTO public.texts VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 'prompt', '\x577269746520616e2065706963');
INSERT INTO public.texts VALUES ('01MB2S43NSZW71MDAH9HMX9VRE', 'partial', '\x53696e672c20676f64646573732c20746865207772617468');
INSERT INTO public.texts VALUES ('01MB2S4774B8MYERRJ14VC0JR9', 'prompt', '\x53756d6d6172697a6520746865206e6f746573');
INSERT INTO public.texts VALUES ('01MB2S4774B8MYERRJ14VC0JR9', 'attachment/0', '\x00ff206e6f746573');
INSERT INTO public.texts VALUES ('01MB2S4931245QPWW3K3ST997R', 'prompt', '\x506f6e6465722074686520756e697665727365');
INSERT INTO public.webai_format VALUES (1, 0, true, '2026-12-30 06:10:05.978452');
INSERT INTO public.webai_format VALUES (2, 1, true, '2026-12-30 06:10:06.022565');
SELECT pg_catalog.setval('public.river_job_id_seq', 1, true);
SELECT pg_catalog.setval('public.river_notification_id_seq', 1, false);
SELECT pg_catalog.setval('public.webai_format_id_seq', 2, true);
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
CREATE INDEX sessions_by_label ON public.sessions USING btree (label, id);
CREATE INDEX sessions_by_state ON public.sessions USING btree (state, id);
CREATE INDEX sessions_by_vendor ON public.sessions USING btree (vendor, id);
