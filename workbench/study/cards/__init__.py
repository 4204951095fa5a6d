"""`wb.card_report`: what each card, or any other named thing, does for a player."""
