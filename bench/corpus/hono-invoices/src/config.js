export const config = {
  port: Number(process.env.PORT ?? 8787),
  currency: "EUR",
  mail: { url: "https://api.mailer.example/v1/messages", key: process.env.MAIL_API_KEY ?? "" },
};
