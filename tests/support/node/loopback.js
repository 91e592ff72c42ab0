// Preloaded into Node servers under test, which would otherwise listen on every interface.
import { Server } from "node:net";
import process from "node:process";

const listen = Server.prototype.listen;

Server.prototype.listen = function (target, ...rest) {
  const port = Number(target?.port ?? target) || 0;
  const callback = [target, ...rest].find((argument) => typeof argument === "function");
  this.once("listening", () => process.stderr.write(`loopback port ${this.address().port}\n`));
  return listen.call(this, { port, host: "127.0.0.1" }, callback);
};
