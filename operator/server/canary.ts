import { createServer, type Server } from "node:net";

/** A port that is known to be open and offers nothing. A side that can reach it is not isolated. */
export const createCanary = (): Server => createServer((socket) => socket.destroy());
