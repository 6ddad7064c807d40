"""Files become recordings. All guessing is done here."""
