import json
import os
import secrets
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from flask import Blueprint, abort, redirect, request, session

login = Blueprint("login", __name__)
CLIENT = {"client_id": "potluck", "redirect_uri": os.environ["PUBLIC_URL"] + "/api/callback"}


def call(url, **options):
    with urlopen(Request(url, **options), timeout=10) as reply:
        return json.load(reply)


def provider():
    return call(os.environ["OIDC_ISSUER"] + "/.well-known/openid-configuration")


@login.get("/api/login")
def start():
    session["state"] = secrets.token_urlsafe()
    asked = {**CLIENT, "response_type": "code", "scope": "openid email", "state": session["state"]}
    return redirect(f"{provider()['authorization_endpoint']}?{urlencode(asked)}")


@login.get("/api/callback")
def finish():
    if request.args["state"] != session.pop("state", None):
        abort(400)
    endpoints = provider()
    grant = {"grant_type": "authorization_code", "code": request.args["code"]}
    form = urlencode({**CLIENT, **grant, "client_secret": os.environ["OIDC_CLIENT_SECRET"]})
    token = call(endpoints["token_endpoint"], data=form.encode())["access_token"]
    session["email"] = call(endpoints["userinfo_endpoint"], headers={"Authorization": f"Bearer {token}"})["email"]
    return redirect("/")
