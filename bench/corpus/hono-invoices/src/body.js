export const readBody = async (c) => (await c.req.json().catch(() => null)) ?? {};
export const isText = (value) => typeof value === "string" && value.trim() !== "";
