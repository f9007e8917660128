apiVersion: v2
name: trialrun
description: What an upgrade inherits from the released chart, which is its defaults and its definitions.
version: 0.1.0
