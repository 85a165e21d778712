"""The mail commands: one function for each rule of `grammar/commands/`.

`table` lists them, `permissions` decides who may give each, and `obey` carries one out. Each function is handed a
`Request`, which says who is asking, and a `Reply`, in which it answers.
"""
