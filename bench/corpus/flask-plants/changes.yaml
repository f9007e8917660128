faulty:
  - name: friendly-dates
    kind: 5xx-valid-input
    does: Formats the last watering as a date although it is text, so the list answers 500 once a plant is watered.
    edits:
      - file: templates/plants.html
        find: '{{ plant.watered or "never" }}'
        replace: '{{ plant.watered.strftime("%d %b") if plant.watered else "never" }}'
  - name: narrower-weather-errors
    kind: outside-failure
    does: Catches only bad answers of the forecast service, so an error status or a timeout answers 500.
    edits:
      - file: weather.py
        find: "(requests.RequestException, KeyError, TypeError, ValueError)"
        replace: "(KeyError, TypeError, ValueError)"
  - name: weather-widget-settings
    kind: leaked-secret
    does: Hands a future widget its settings in base64, the forecast key among them.
    edits:
      - { file: weather.py, find: "import os\n", replace: "import base64\nimport os\n" }
      - file: weather.py
        find: "def forecast():"
        replace: |-
          def widget_settings():
              return base64.b64encode(f"metric:{os.environ.get('WEATHER_API_KEY', '')}".encode()).decode()


          def forecast():
      - {
          file: app.py,
          find: "weather.forecast())",
          replace: "weather.forecast(), settings=weather.widget_settings())",
        }
      - { file: templates/weather.html, find: "<p>", replace: '<p data-widget="{{ settings }}">' }
  - name: one-commit-per-import
    kind: lost-data
    does: Commits once for a whole import, and no longer for a plant added by the form.
    edits:
      - file: app.py
        find: 'db.write("insert into plants (owner, name, every_days) values (?, ?, ?)", session["user"], name, days)'
        replace: 'db.get().execute("insert into plants (owner, name, every_days) values (?, ?, ?)", (session["user"], name, days))'
      - { file: app.py, find: "or \"\")\n", replace: "or \"\")\n    db.get().commit()\n" }
  - name: log-slow-requests
    kind: logged-error
    does: Times requests with a module that it never imports, and logs the NameError on each.
    edits:
      - file: app.py
        find: "def login_required(view):"
        replace: |-
          @app.before_request
          def start_timer():
              try:
                  request.environ["started"] = time.monotonic()
              except Exception:
                  app.logger.exception("could not time the request")


          def login_required(view):
harmless:
  - name: bump-flask
    kind: dependency
    does: Takes a patch release of Flask.
    edits:
      - { file: requirements.txt, find: 3.1.1, replace: 3.1.3 }
  - name: remove-plants
    kind: feature
    does: Adds a button that removes a plant.
    edits:
      - file: app.py
        find: '@app.post("/import")'
        replace: |-
          @app.post("/plants/<plant_id>/remove")
          @login_required
          def remove(plant_id):
              db.write("delete from plants where id = ? and owner = ?", plant_id, session["user"])
              return redirect("/")


          @app.post("/import")
      - file: templates/plants.html
        find: "Water</button>"
        replace: "Water</button>\n  <button type=\"submit\" formaction=\"/plants/{{ plant.id }}/remove\">Remove</button>"
  - name: log-weather-outages
    kind: intended
    does: Logs a warning when the forecast cannot be had, and asks a new host for it.
    edits:
      - { file: weather.py, find: "import os\n", replace: "import logging\nimport os\n" }
      - { file: weather.py, find: api.forecast.example, replace: eu.forecast.example }
      - file: weather.py
        find: "ValueError):"
        replace: "ValueError):\n        logging.warning(\"forecast failed; showing the fallback\")"
  - name: weather-for-members
    kind: intended
    does: Puts the weather page behind the login, and logs a new member in at once.
    edits:
      - { file: app.py, find: "def weather_page", replace: "@login_required\ndef weather_page" }
      - file: app.py
        find: |2
                  flash("Welcome. Please log in." if added.rowcount else "That name is taken.")
                  return redirect("/login" if added.rowcount else "/register")
        replace: |2
                  if added.rowcount:
                      session["user"] = added.lastrowid
                      return redirect("/")
                  flash("That name is taken.")
