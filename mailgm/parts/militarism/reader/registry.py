"""The one `Reader` on which the modules of this folder register a function for each rule of the grammar."""

from mailgm.language.orders.reader import Reader

reader = Reader("militarism")
