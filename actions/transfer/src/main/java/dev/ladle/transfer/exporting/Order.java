package dev.ladle.transfer.exporting;

/**
 * What a load is to do. As JSON it holds the password.
 *
 * @param id the commit's
 */
record Order(ExportPlan plan, String id) {}
