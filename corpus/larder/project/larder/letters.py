"""Plain-text thank-you letters, ready to print or to paste into an email."""

from jinja2 import Environment

environment = Environment(keep_trailing_newline=True)

OPENING = """Dear {{ donation.donor }},

Thank you for the {{ donation.quantity }} x {{ donation.item | lower }} you gave us on {{ donation.received_on }}.
{% if parcels %}So far this month, gifts like yours have filled {{ parcels }} parcels.
{% endif %}"""

CLOSING = """With our best wishes,

{{ sender }}
on behalf of everyone at the food bank
"""


def thank_you(donation, sender, parcels, personal_note=""):
    sections = [OPENING]
    if personal_note:
        sections.append(personal_note + "\n")
    sections.append(CLOSING)
    letter = environment.from_string("\n".join(sections))
    return letter.render(donation=donation, sender=sender, parcels=parcels)
