"""Effects at the table: entering them, finding them on sheets, and counting them on rolls."""
