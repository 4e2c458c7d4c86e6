package wine.cellarbook;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

@SpringBootApplication
public class Cellarbook {

  public static void main(String[] args) {
    SpringApplication.run(Cellarbook.class, args);
  }
}
