import { randomBytes, scryptSync, timingSafeEqual } from "node:crypto";

export function hashPassword(password: string, salt = randomBytes(16).toString("hex")): string {
  return `${salt}:${scryptSync(password, salt, 32).toString("hex")}`;
}

export function passwordMatches(password: string, hash: string): boolean {
  const [salt] = hash.split(":");
  return timingSafeEqual(Buffer.from(hashPassword(password, salt)), Buffer.from(hash));
}
