//! Where the database is, and a connection to it that mends itself.

use std::path::{Path, PathBuf};

use super::link::Link;
use super::postgresql::{Address, Postgresql};
use super::schema;
use super::sqlite::Sqlite;
use crate::error::{Context, Error, Result};
use crate::user_folder::user_folder;

#[derive(Clone)]
pub enum Place {
    File(PathBuf),
    Postgresql(Box<Address>),
}

impl Place {
    /// From the value of `--database`.
    pub fn named(name: Option<&Path>) -> Result<Self> {
        let Some(name) = name else {
            let folder = user_folder("XDG_STATE_HOME", ".local/state");
            let folder = folder.ok_or_else(|| {
                Error::usage("there is no home folder for the database; pass --database FILE")
            })?;
            return Ok(Self::File(folder.join("serve.db")));
        };
        let text = name.to_string_lossy();
        match text.split_once("://") {
            Some(("postgres" | "postgresql", _)) => {
                Ok(Self::Postgresql(Box::new(Address::parse(&text)?)))
            }
            Some(_) => Err(Error::usage(
                "--database takes a file, or a URL that begins with postgres://",
            )),
            None => std::path::absolute(name).reading(name).map(Self::File),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(file) => Some(file),
            Self::Postgresql(_) => None,
        }
    }

    /// Makes the tables if they are not there, and refuses those of a later release.
    pub fn open(&self) -> Result<Database> {
        let mut database = Database {
            place: self.clone(),
            link: None,
        };
        database.write(schema::prepare)?;
        Ok(database)
    }

    fn connect(&self) -> Result<Box<dyn Link>> {
        Ok(match self {
            Self::File(file) => Box::new(Sqlite::open(file)?),
            Self::Postgresql(address) => Box::new(Postgresql::open(address)?),
        })
    }
}

pub struct Database {
    place: Place,
    link: Option<Box<dyn Link>>,
}

impl Database {
    /// A second connection, which is made when it is first used.
    pub fn another(&self) -> Self {
        Self {
            place: self.place.clone(),
            link: None,
        }
    }

    /// An old connection may have outlived its database, so a failure on one is tried again on a new one.
    pub fn read<T>(&mut self, mut work: impl FnMut(&mut dyn Link) -> Result<T>) -> Result<T> {
        if let Some(link) = &mut self.link
            && let Ok(value) = work(&mut **link)
        {
            return Ok(value);
        }
        // Closing it also ends its transaction.
        self.link = None;
        let mut link = self.place.connect()?;
        let value = work(&mut *link)?;
        self.link = Some(link);
        Ok(value)
    }

    /// One durable transaction. A commit can take effect and still fail to say so, so doing `work` twice
    /// must do no harm.
    pub fn write<T>(&mut self, mut work: impl FnMut(&mut dyn Link) -> Result<T>) -> Result<T> {
        self.read(|link| {
            link.begin()?;
            let value = work(link)?;
            link.script("COMMIT").map(|()| value)
        })
    }
}
