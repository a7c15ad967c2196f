// Runs Flink SQL jobs one after another in this JVM, so that all but the first find it warm.
//
// A line of stdin is a job: its settings as KEY=VALUE, then its statements, each percent-encoded and all parted by
// tabs. The reply is a line with its seconds and its CPU seconds.

import com.sun.management.OperatingSystemMXBean;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;

public class Runner {
  /** A join with a table would lose the time attribute, and a lookup in an array is the cheapest join there is. */
  public static class RoomOf extends ScalarFunction {
    private transient Integer[] rooms;

    @Override
    public void open(FunctionContext context) throws IOException {
      List<String> lines = Files.readAllLines(Path.of(System.getProperty("sensors")));
      rooms = new Integer[lines.size()];
      for (String line : lines.subList(1, lines.size())) {
        String[] cells = line.split(",");
        boolean isTemperatureSensor = cells[1].equals("Pyrometer") || cells[1].equals("Thermocouple");
        if (isTemperatureSensor) rooms[Integer.parseInt(cells[0])] = Integer.valueOf(cells[2]);
      }
    }

    public Integer eval(Integer sensor) {
      return rooms[sensor];
    }
  }

  private static void run(String job) throws Exception {
    Configuration settings = new Configuration();
    List<String> statements = new ArrayList<>();
    for (String encoded : job.split("\t")) {
      String part = URLDecoder.decode(encoded, StandardCharsets.UTF_8);
      if (part.matches("[a-z.-]+=.*")) settings.setString(part.split("=")[0], part.split("=", 2)[1]);
      else statements.add(part);
    }
    TableEnvironment tables =
        TableEnvironment.create(EnvironmentSettings.newInstance().withConfiguration(settings).build());
    tables.createTemporarySystemFunction("ROOM_OF", RoomOf.class);
    for (String statement : statements) tables.executeSql(statement).await();
  }

  public static void main(String[] args) throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in));
    try {
      for (String job; (job = jobs.readLine()) != null; ) {
        long started = System.nanoTime();
        long cpu = system.getProcessCpuTime();
        run(job);
        System.out.println((System.nanoTime() - started) / 1e9 + " " + (system.getProcessCpuTime() - cpu) / 1e9);
      }
    } catch (Exception error) {
      error.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }
}
