-- The starter collection. Its ISBNs are placeholders.
MERGE INTO books (isbn, title, author, subject, published, copies) KEY (isbn) VALUES
    ('9790000000011', 'Middlemarch', 'George Eliot', 'Fiction', 1871, 8),
    ('9790000000028', 'Persuasion', 'Jane Austen', 'Fiction', 1817, 8),
    ('9790000000035', 'The Moonstone', 'Wilkie Collins', 'Crime', 1868, 6),
    ('9790000000042', 'The Hound of the Baskervilles', 'Arthur Conan Doyle', 'Crime', 1902, 6),
    ('9790000000059', 'The Voyage of the Beagle', 'Charles Darwin', 'Travel', 1839, 4),
    ('9790000000066', 'Travels in West Africa', 'Mary Kingsley', 'Travel', 1897, 4),
    ('9790000000073', 'The Chemical History of a Candle', 'Michael Faraday', 'Science', 1861, 3),
    ('9790000000080', 'Leaves of Grass', 'Walt Whitman', 'Poetry', 1855, 2);
