use std::error::Error;

use crate::secret::Secret;

pub fn token(account: &str, create: bool) -> Result<Secret, Box<dyn Error>> {
    let entry = keyring::Entry::new("Sandtable", account)?;
    let stored = match entry.get_password() {
        Err(keyring::Error::NoEntry) if create => {
            entry.set_password(Secret::random()?.reveal())?;
            // Another process may have stored its own in the meantime.
            entry.get_password()?
        }
        stored => stored?,
    };
    Ok(Secret::parse(&stored).ok_or("the stored one is too short")?)
}
