"""The calculator is about no table, so a briefing has nothing to say of it."""

FINDINGS = ()
