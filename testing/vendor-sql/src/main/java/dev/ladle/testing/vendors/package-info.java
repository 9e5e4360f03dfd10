/**
 * What tests can check of Oracle and SQL Server without their servers: that every statement follows the vendor's grammar.
 * Nothing here shows how a real server treats types, locks or transactions.
 */
@NullMarked
package dev.ladle.testing.vendors;

import org.jspecify.annotations.NullMarked;
