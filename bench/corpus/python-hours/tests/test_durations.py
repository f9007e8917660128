import unittest

from hours import durations


class DurationTests(unittest.TestCase):
    def test_parses_hours_and_minutes(self):
        self.assertEqual(durations.parse("1h30m"), 90)

    def test_refuses_an_empty_text(self):
        with self.assertRaises(ValueError):
            durations.parse("")

    def test_pads_minutes(self):
        self.assertEqual(durations.show(65), "1:05")
