"""What the checker knows of general Chinese: wrong characters, and pinyin."""
