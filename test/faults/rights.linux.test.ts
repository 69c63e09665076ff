// A file keeps its ACL and its other extended attributes.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import {
  add,
  COMMIT,
  crash,
  FILES,
  furnish,
  LOCK,
  namesIn,
  RECOVER,
  runWith,
  withUnrelatedEdit,
} from '../support/faults.mjs';
import { asOrdinaryUser, copyPackage, isRoot } from '../support/ordinary-user.js';
import { Sandbox } from '../support/sandbox.mjs';

const ACL = 'system.posix_acl_access';
const DEFAULT_ACL = 'system.posix_acl_default';
const HISTORY = '.agents-pack/machine/history.json';
const xattr = () => createRequire(import.meta.url)('@napi-rs/xattr');

/** As the kernel stores it: the owner may write, one more user may read, and the group and others may do nothing. */
function aclFor(uid: number): Buffer {
  const entries = [
    [0x01, 6],
    [0x02, 4, uid],
    [0x04, 0],
    [0x10, 4],
    [0x20, 0],
  ];
  const bytes = Buffer.alloc(4 + 8 * entries.length);
  bytes.writeUInt32LE(2);
  for (const [index, [tag, rights, id = 0xffffffff]] of entries.entries()) {
    bytes.writeUInt16LE(tag, 4 + 8 * index);
    bytes.writeUInt16LE(rights, 6 + 8 * index);
    bytes.writeUInt32LE(id, 8 + 8 * index);
  }
  return bytes;
}

function canSet(name: string, value: Buffer | string): boolean {
  const sandbox = new Sandbox();
  try {
    xattr().setAttributeSync(sandbox.write('probe', ''), name, value);
    return true;
  } catch {
    return false;
  } finally {
    sandbox.close();
  }
}

const withAttributes = canSet(ACL, aclFor(1234)) && canSet('user.note', 'a') ? describe : describe.skip;
const withLabels = isRoot && canSet('security.label', 'a') ? test : test.skip;

function rightsOf(file: string): object {
  const { mode, uid, gid } = fs.statSync(file);
  const withValue = (name: string): string[] => [name, xattr().getAttributeSync(file, name).toString('hex')];
  return { mode, uid, gid, ...Object.fromEntries(xattr().listAttributesSync(file).map(withValue)) };
}

const allRights = (sandbox: Sandbox): object[] => Object.values(FILES).map((name) => rightsOf(sandbox.path(name)));
const inodeOf = (sandbox: Sandbox, name: string): number => fs.statSync(sandbox.path(name)).ino;

/** One file has an ACL and notes, one has no ACL in a folder that hands one down, and one has another than its folder. */
function guarded(): Sandbox {
  const sandbox = furnish(new Sandbox());
  const set = (file: string, name: string, value: Buffer): void =>
    xattr().setAttributeSync(sandbox.path(file), name, value);
  set(FILES.claude, ACL, aclFor(1234));
  set(FILES.claude, 'user.note', Buffer.from([0, 255, 10]));
  set(FILES.claude, 'user.empty', Buffer.alloc(0));
  set('.codex', DEFAULT_ACL, aclFor(5678));
  set('.cursor', DEFAULT_ACL, aclFor(5678));
  set(FILES.cursor, ACL, aclFor(1234));
  return sandbox;
}

withAttributes('a file keeps its rights', () => {
  test('through a change, which still replaces it in one step', async () => {
    const sandbox = guarded();
    const before = allRights(sandbox);
    const { exit, steps } = await runWith(sandbox, add('docs'));
    expect(exit).toBe(0);
    expect(allRights(sandbox)).toEqual(before);
    expect(steps).toEqual(expect.arrayContaining(Object.values(FILES).map((name) => `rename ${name}`)));
  });

  test('through a rollback', async () => {
    const sandbox = guarded();
    const before = allRights(sandbox);
    expect((await runWith(sandbox, add('docs'), { kind: 'denied', before: COMMIT })).error.code).toBe(
      'EXECUTION_FAILED',
    );
    expect(allRights(sandbox)).toEqual(before);
  });

  test('through a crash and its recovery, also when it was edited in between', async () => {
    const sandbox = guarded();
    const before = allRights(sandbox);
    await crash(sandbox, add('docs'));
    sandbox.write(FILES.cursor, withUnrelatedEdit(FILES.cursor, sandbox.read(FILES.cursor)));
    await sandbox.ok(RECOVER);
    for (const name of Object.values(FILES)) expect(namesIn(sandbox, name)).toEqual(['theirs']);
    expect(allRights(sandbox)).toEqual(before);
  });

  test('when it is one of our own', async () => {
    const sandbox = new Sandbox();
    await sandbox.ok(add('docs'));
    const files = [LOCK, HISTORY].map((name) => sandbox.path(name));
    for (const file of files) xattr().setAttributeSync(file, ACL, aclFor(1234));
    const before = files.map(rightsOf);
    await sandbox.ok(add('wiki'));
    expect(files.map(rightsOf)).toEqual(before);
  });

  test('and its staged copy is empty and private until it has them', async () => {
    const { steps } = await runWith(guarded(), add('docs'));
    const onCopies = [...steps.entries()].filter(([, step]) => /^(fchmod|write\w*) \.(codex|cursor)\/\./.test(step));
    expect(onCopies.length).toBeGreaterThan(2);
    for (const [index, step] of onCopies) {
      const sandbox = guarded();
      await crash(sandbox, add('docs'), { at: index + 1, before: undefined });
      const original = sandbox.path(step.includes('.codex') ? FILES.codex : FILES.cursor);
      const folder = path.dirname(original);
      const copy = path.join(
        folder,
        fs.readdirSync(folder).find((name) => name.includes('.agents-pack-')),
      );
      if (step.startsWith('fchmod')) expect(fs.statSync(copy)).toMatchObject({ size: 0, mode: 0o100600 });
      else expect(rightsOf(copy)).toEqual(rightsOf(original));
    }
  });

  withLabels('with a label that we may set', async () => {
    const sandbox = guarded();
    xattr().setAttributeSync(sandbox.path(FILES.codex), 'security.label', 'secret');
    const before = allRights(sandbox);
    await sandbox.ok(add('docs'));
    expect(allRights(sandbox)).toEqual(before);
  });

  withLabels('with a label that we may not set, by being written in place', async () => {
    const sandbox = guarded();
    const run = asOrdinaryUser(sandbox);
    xattr().setAttributeSync(sandbox.path(FILES.codex), 'security.label', 'secret');
    const [before, replaced] = [allRights(sandbox), inodeOf(sandbox, FILES.cursor)];
    expect(await run(add('docs'))).toMatchObject({ code: 0 });
    expect(namesIn(sandbox, FILES.codex)).toEqual(['docs', 'theirs']);
    expect(allRights(sandbox)).toEqual(before);
    expect(inodeOf(sandbox, FILES.cursor)).not.toBe(replaced);
    expect(fs.readdirSync(sandbox.path('.codex'))).toEqual(['config.toml']);
  });

  describe('without the library', () => {
    const run = (sandbox: Sandbox, command: string) =>
      sandbox.exec(process.execPath, [copyPackage(sandbox), ...command.split(' ')]);

    test('through a change, which replaces only our own records', async () => {
      const sandbox = guarded();
      const before = allRights(sandbox);
      await sandbox.ok(add('wiki'));
      const replaced = inodeOf(sandbox, HISTORY);
      expect(await run(sandbox, add('docs'))).toMatchObject({ code: 0 });
      expect(namesIn(sandbox, FILES.claude)).toEqual(['docs', 'theirs', 'wiki']);
      expect(allRights(sandbox)).toEqual(before);
      expect(inodeOf(sandbox, HISTORY)).not.toBe(replaced);
    });

    test('through the recovery of a run that had it', async () => {
      const sandbox = guarded();
      const before = allRights(sandbox);
      await crash(sandbox, add('docs'));
      expect(await run(sandbox, RECOVER)).toMatchObject({ code: 0 });
      expect(namesIn(sandbox, FILES.claude)).toEqual(['theirs']);
      expect(allRights(sandbox)).toEqual(before);
    });
  });
});
