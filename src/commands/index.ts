import { Completion } from './completion.js';
import { Help } from './help.js';
import { Add } from './mcp/add.js';
import { Approve } from './mcp/approve.js';
import { Call } from './mcp/call.js';
import { Console } from './mcp/console.js';
import { Disable } from './mcp/disable.js';
import { Discover } from './mcp/discover.js';
import { Doctor } from './mcp/doctor.js';
import { Enable } from './mcp/enable.js';
import { Get } from './mcp/get.js';
import { History } from './mcp/history.js';
import { Import } from './mcp/import.js';
import { List } from './mcp/list.js';
import { Login } from './mcp/login.js';
import { Remove } from './mcp/remove.js';
import { SecretList } from './mcp/secret/list.js';
import { SecretRemove } from './mcp/secret/remove.js';
import { SecretSet } from './mcp/secret/set.js';
import { Serve } from './mcp/serve.js';
import { Status } from './mcp/status.js';
import { Sync } from './mcp/sync.js';
import { Test } from './mcp/test.js';
import { Undo } from './mcp/undo.js';
import { Update } from './mcp/update.js';
import { SkillInstall } from './skill/install.js';
import { SkillRemove } from './skill/remove.js';

export const commands = {
  mcp: Console,
  'mcp:add': Add,
  'mcp:update': Update,
  'mcp:remove': Remove,
  'mcp:status': Status,
  'mcp:list': List,
  'mcp:get': Get,
  'mcp:sync': Sync,
  'mcp:disable': Disable,
  'mcp:enable': Enable,
  'mcp:discover': Discover,
  'mcp:import': Import,
  'mcp:approve': Approve,
  'mcp:test': Test,
  'mcp:call': Call,
  'mcp:serve': Serve,
  'mcp:login': Login,
  'mcp:doctor': Doctor,
  'mcp:history': History,
  'mcp:undo': Undo,
  'mcp:secret:set': SecretSet,
  'mcp:secret:remove': SecretRemove,
  'mcp:secret:list': SecretList,
  'skill:install': SkillInstall,
  'skill:remove': SkillRemove,
  completion: Completion,
  help: Help,
};
