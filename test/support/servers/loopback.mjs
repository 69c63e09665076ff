// Preloaded into server-everything, which would listen on every interface and not say which free port it got.
import net from 'node:net';

const { listen } = net.Server.prototype;
net.Server.prototype.listen = function () {
  return listen.call(this, 0, '127.0.0.1', () => console.error(`listening on port ${this.address().port}`));
};
