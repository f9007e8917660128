import json
import smtplib
from email.message import EmailMessage

from stores import queue

while True:
    _, payload = queue.blpop("mail")
    job = json.loads(payload)
    message = EmailMessage()
    message["From"] = "potluck@example.com"
    message["To"] = job["to"]
    message["Subject"] = "Confirm your dish"
    message.set_content(f"Are you really bringing it?\n\n{job['link']}\n")
    with smtplib.SMTP("mail", 1025) as server:
        server.send_message(message)
