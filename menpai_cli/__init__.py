"""The `menpai` command: a file for each verb, and the reading of users' files."""
