// The rules that every command obeys, over random servers and requests.
import fc from 'fast-check';
import { attempt, Failure } from '../../src/model/errors.js';
import { same } from '../../src/model/json.js';
import { joinPlans, needsConfirmation } from '../../src/planning/plan.js';
import { transition } from '../../src/planning/transition.js';
import { withClaudesOAuth } from '../../src/providers/extras.js';
import { trustDigest } from '../../src/trust/consent.js';
import { bindingOf, holderOf } from '../../src/trust/stored-secrets.js';

const SAMPLE = { seed: 20270102, numRuns: 6000 };

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const oneOf = (...values) => fc.constantFrom(...values);

/** Command lines, each with the name of the code that it runs. */
const LINES = [
  ['files', 'files'],
  ['files --read-only /srv', 'files'],
  ['npx -y notes', 'notes'],
  ['npx -y notes --port 3', 'notes'],
  ['npx -y other', 'other'],
  ['docker exec box one', 'one in a box'],
  ['docker exec box two', 'two in a box'],
  ['pipenv run one', 'one in pipenv'],
  ['pipenv run two', 'two in pipenv'],
  ['sh -c one', 'one'],
  ['sh -c two', 'two'],
];
const reach = oneOf(...LINES).map(([line]) => ({ command: line.split(' ')[0], args: line.split(' ').slice(1) }));
const url = oneOf('https://a.example/mcp', 'https://a.example/v2', 'https://b.example/mcp');
const agents = fc.subarray(['claude', 'codex', 'cursor'], { minLength: 1 });
const helper = oneOf({ claude: { headersHelper: 'get-one' } }, { codex: { http_headers_helper: 'get-two' } });
const extras = fc.oneof(helper, maybe(oneOf({ claude: { alwaysLoad: true, oauth: { clientId: 'me' } } })));

const definition = fc.oneof(
  fc
    .tuple(reach, oneOf({}, { MODE: 'a' }, { NODE_OPTIONS: '-r hook' }), maybe(oneOf(5)))
    .map(([line, env, timeout]) => ({ transport: 'stdio', ...line, env, timeout })),
  fc.record({ transport: oneOf('http'), url, headers: oneOf({}, { 'X-Team': 'a' }), extras, timeout: maybe(oneOf(5)) }),
);
const server = fc.record({
  definition,
  route: oneOf('direct', 'guarded'),
  enabled: fc.boolean(),
  targets: agents,
  unknownTargets: oneOf([], [], ['later']),
  addedAt: oneOf('then'),
  plain: oneOf([], ['MODE']),
  allowInsecure: fc.boolean(),
});
const setup = fc.record({ server: fc.option(server, { nil: undefined, freq: 6 }), offInProject: fc.boolean() });
const choices = fc.record({
  route: maybe(oneOf('direct', 'guarded')),
  agents: maybe(agents),
  plain: maybe(oneOf(['OTHER'])),
});
const edit = fc.oneof(
  reach,
  fc.record({ url }),
  oneOf(
    {},
    { timeout: 9 },
    { env: ['MODE=b'] },
    { env: ['NODE_OPTIONS=-r other'] },
    { headers: ['X-Room: b'] },
    { extras: { claude: { oauth: { callbackPort: 8080 } } } },
  ),
);
const request = fc.oneof(
  fc.record({ kind: oneOf('add'), definition, choices }),
  fc.record({ kind: oneOf('update'), edit, choices }),
  fc.record({ kind: oneOf('update'), edit, choices }),
  fc.record({
    kind: oneOf('adopt'),
    definition,
    from: agents,
    addsCode: fc.boolean(),
    consented: fc.boolean(),
    choices,
  }),
  fc.record({ kind: oneOf('switch'), on: fc.boolean(), agents: maybe(agents) }),
  oneOf({ kind: 'switch', on: true }),
  fc.record({ kind: oneOf('override'), offInProject: fc.boolean() }),
  fc.record({ kind: oneOf('remove'), agents: maybe(agents) }),
  fc.record({ kind: oneOf('recover'), server, agents }),
  oneOf({ kind: 'sync' }),
);

function factsFor(scope, consented) {
  const consentedTo = consented && trustDigest(consented);
  return { name: 'x', scope, now: 'now', defaultAgents: ['claude'], consentedTo, sharesOverride: false };
}

/** Every request that is accepted, with what came of it. Made once, since all the rules judge the same cases. */
const CASES = fc
  .sample(fc.tuple(setup, request, oneOf('user', 'local', 'project'), fc.boolean()), SAMPLE)
  .flatMap(([before, request, scope, recorded]) => {
    const onRecord = recorded && before.server !== undefined;
    const asked = JSON.stringify({ before, request, scope, onRecord });
    const outcome = attempt(() => transition(before, request, factsFor(scope, onRecord ? before.server : undefined)));
    if (outcome instanceof Failure) return [];
    return [{ asked, before, request, scope, onRecord, ...outcome, was: before.server, is: outcome.next.server }];
  });

/** A rule returns true for each case that it judged, and must have had enough of them. */
function holds(rule) {
  const judged = CASES.filter((each) => {
    try {
      return rule(each);
    } catch (error) {
      throw new Error(`${each.asked}\n${error.message}`);
    }
  });
  expect(judged.length).toBeGreaterThan(10);
}

test('the transition changes nothing that it is given', () => {
  expect(
    CASES.filter(
      ({ asked, before, request, scope, onRecord }) => asked !== JSON.stringify({ before, request, scope, onRecord }),
    ),
  ).toEqual([]);
});

/** What agents would run by themselves, worked out from the tables above and not by the product. */
function codeOf(server) {
  if (server?.route !== 'direct') return [];
  const { command, args, env = {}, extras = {} } = server.definition;
  const program = command && LINES.find(([line]) => line === [command, ...args].join(' '))[1];
  return [program, env.NODE_OPTIONS, extras.claude?.headersHelper, extras.codex?.http_headers_helper].filter(Boolean);
}

/** Whether `enable` alone would put it in the agents, if it is not there already. */
function isOneStepFromRunning(server, scope, consented) {
  const on = transition({ server, offInProject: false }, { kind: 'switch', on: true }, factsFor(scope, consented));
  return on.consent !== 'missing';
}

test('nothing new runs without --direct, consent to it, or having run in those agents already', () => {
  holds(({ was, is, request, scope, consent, onRecord }) => {
    if (codeOf(is).every((code) => codeOf(was).includes(code))) return false;
    const runs = is.enabled ? consent !== 'missing' : isOneStepFromRunning(is, scope, onRecord ? was : undefined);
    const ranThere =
      request.kind === 'adopt' && !request.addsCode && (!was || is.targets.every((id) => request.from.includes(id)));
    const allowed =
      scope === 'project' && request.kind === 'adopt'
        ? request.consented && (!request.addsCode || request.choices.route === 'direct')
        : request.choices?.route === 'direct' || ranThere;
    expect(!runs || allowed).toBe(true);
    return true;
  });
});

test("no request consents to a project's definition that nobody here has read", () => {
  holds(({ was, is, request, scope, consent, onRecord }) => {
    if (scope !== 'project' || !was || !is || onRecord || request.consented) return false;
    expect(consent).toBe('missing');
    return true;
  });
});

test('a server with a command in a setting cannot be turned on without consent', () => {
  holds(({ was, request, consent, onRecord }) => {
    const waits = was && !was.enabled && !onRecord && codeOf(was).some((code) => code.startsWith('get-'));
    if (!waits || request.kind !== 'switch') return false;
    expect(consent).toBe('missing');
    return true;
  });
});

test('what a request does not mention stays', () => {
  holds(({ before, next, was, is, request }) => {
    if (!was || !is) return false;
    const { kind, choices = {}, edit = {} } = request;
    const mentions = {
      route: choices.route,
      enabled: kind === 'switch',
      targets: choices.agents || request.agents || kind === 'adopt',
      definition: kind === 'update' || kind === 'adopt',
      plain: choices.plain,
      // It was given for one origin.
      allowInsecure: bindingOf(is.definition) !== bindingOf(was.definition),
    };
    const unmentioned = (server) => Object.entries(server).filter(([key]) => !mentions[key]);
    expect(unmentioned(is)).toEqual(unmentioned(was));
    if (kind !== 'override') expect(next.offInProject).toBe(before.offInProject);
    if (kind === 'add' || kind === 'adopt') expect(is.targets).toEqual(expect.arrayContaining(was.targets));
    if (kind === 'update' && is.definition.transport === was.definition.transport) {
      const { command, args, url, env = {}, headers, timeout, extras } = was.definition;
      const kept = {
        ...(!edit.command && { command, args }),
        ...(!edit.url && { url }),
        ...(!edit.timeout && { timeout }),
        env: Object.fromEntries(Object.entries(env).filter(([name]) => !edit.env?.[0].startsWith(name))),
        headers,
        extras,
      };
      // An OAuth client moves to the guard with its server.
      expect({ env: {}, ...withClaudesOAuth(is.definition) }).toMatchObject(JSON.parse(JSON.stringify(kept)));
    }
    return true;
  });
});

test('taking a server out of an agent needs confirmation, even beside a named digest', () => {
  holds(({ before, next, was, is, scope }) => {
    const where = (server, off) => (server?.enabled && !off ? server.targets : []);
    const loses = where(was, before.offInProject).some((id) => !where(is, next.offInProject).includes(id));
    if (!loses && !was?.targets.some((id) => !is?.targets.includes(id))) return false;
    const setups = [{ name: 'x', scope, before, after: next }];
    expect(needsConfirmation(joinPlans([{ setups, namesDigest: true }]))).toBe(true);
    return true;
  });
});

test("restoring undoes any request, and writes no project's server that lacks consent", () => {
  holds(({ before, next, was, scope, onRecord }) => {
    const facts = factsFor(scope, onRecord ? was : undefined);
    const back = transition(next, { kind: 'restore', setup: before, keepsTrust: false }, facts);
    expect(back.next).toEqual(before);
    expect(back.consent === 'missing').toBe(was !== undefined && scope === 'project' && !onRecord);
    return true;
  });
});

test("a secret goes only with its server's removal, and fits no other command line, origin or loaded code", () => {
  holds(({ was, is, request, consent }) => {
    expect(consent === 'revoked').toBe(request.kind === 'remove' && !is);
    if (!was || !is) return false;
    const holder = ({ definition: { command, args, env, url } }) =>
      url ? new URL(url).origin : [command, ...args, env.NODE_OPTIONS].join(' ');
    expect(same(holderOf(is.definition), holderOf(was.definition))).toBe(holder(is) === holder(was));
    return holder(is) !== holder(was);
  });
});
