"""False alarms and missed faults of `ontotrans check`."""
