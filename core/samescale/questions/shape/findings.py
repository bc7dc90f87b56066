"""A briefing names the steps on its first page and in its appendix, so they need no finding of their own."""

FINDINGS = ()
