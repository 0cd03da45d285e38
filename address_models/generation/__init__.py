"""Log-FGAER's data pipeline (Section 4): labelled dialogues from templates and addresses."""
